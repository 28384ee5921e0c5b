#include "core/tools/debug/code_changes.h"

#include <algorithm>
#include <span>

#include "core/base/model/text.h"

namespace kiln {
namespace {

// A number for each line, the same for instructions of the same name, and for all labels.
std::vector<int> numbersFor(const std::vector<CodeLine>& lines, std::map<std::string_view, int>& known) {
  std::vector<int> numbers;
  numbers.reserve(lines.size());
  for (const CodeLine& line : lines) {
    const std::string_view text = line.isInstruction ? trimmed(line.text) : "";
    numbers.push_back(known.try_emplace(text.substr(0, text.find(' ')), known.size()).first->second);
  }
  return numbers;
}

// By their longest common subsequence. Lists that are too long for that count as wholly changed.
std::vector<LineChange> editsBetween(std::span<const int> before, std::span<const int> now) {
  constexpr std::size_t kMostCells = std::size_t{32} << 20;
  const std::size_t columns = now.size() + 1;
  std::vector<LineChange> edits;
  std::size_t row = 0;
  std::size_t column = 0;
  if ((before.size() + 1) * columns <= kMostCells) {
    std::vector<std::uint16_t> lengths((before.size() + 1) * columns);
    const auto length = [&](std::size_t i, std::size_t j) -> std::uint16_t& { return lengths[i * columns + j]; };
    for (std::size_t i = before.size(); i-- > 0;) {
      for (std::size_t j = now.size(); j-- > 0;)
        length(i, j) = before[i] == now[j] ? length(i + 1, j + 1) + 1 : std::max(length(i + 1, j), length(i, j + 1));
    }
    while (row < before.size() && column < now.size()) {
      LineChange edit = length(row + 1, column) >= length(row, column + 1) ? LineChange::Removed : LineChange::Added;
      if (before[row] == now[column]) edit = LineChange::Same;
      edits.push_back(edit);
      row += edit != LineChange::Added ? 1 : 0;
      column += edit != LineChange::Removed ? 1 : 0;
    }
  }
  edits.insert(edits.end(), before.size() - row, LineChange::Removed);
  edits.insert(edits.end(), now.size() - column, LineChange::Added);
  return edits;
}

}  // namespace

std::vector<ChangedLine> changesBetween(const std::vector<CodeLine>& before, const std::vector<CodeLine>& now) {
  std::map<std::string_view, int> known;
  const std::vector<int> old = numbersFor(before, known);
  const std::vector<int> fresh = numbersFor(now, known);
  const std::size_t head = std::ranges::mismatch(old, fresh).in1 - old.begin();
  const std::size_t tail =
      std::mismatch(old.rbegin(), old.rend() - head, fresh.rbegin(), fresh.rend() - head).first - old.rbegin();
  std::vector<LineChange> edits = editsBetween(std::span(old).subspan(head, old.size() - head - tail),
                                               std::span(fresh).subspan(head, fresh.size() - head - tail));
  edits.insert(edits.begin(), head, LineChange::Same);
  edits.insert(edits.end(), tail, LineChange::Same);

  std::vector<ChangedLine> changes;
  auto oldLine = before.begin();
  auto newLine = now.begin();
  for (const LineChange edit : edits) {
    // The source's lines may have moved since a removed instruction was made.
    if (edit == LineChange::Removed && oldLine->isInstruction) changes.push_back({{oldLine->text, {}, true}, edit});
    if (edit != LineChange::Removed) changes.push_back({*newLine, newLine->isInstruction ? edit : LineChange::Same});
    oldLine += edit != LineChange::Added ? 1 : 0;
    newLine += edit != LineChange::Removed ? 1 : 0;
  }
  return changes;
}

}  // namespace kiln
