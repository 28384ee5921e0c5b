// Spreadsheets' text files: .csv and .tsv.
#include <csv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>

#include "core/base/files/encoding.h"
#include "core/base/model/text.h"
#include "core/data/media/formats.h"

namespace kiln::formats {
namespace {

using Row = std::vector<std::string>;

// The lines that can hold cells. NumPy writes its header as a comment, and Excel may name the separator in a line.
std::string withoutRemarks(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string kept;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    const bool isRemark = line.starts_with("# ") || line.starts_with("sep=");
    if (!isRemark && !trimmed(line).empty()) kept.append(line).push_back('\n');
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return kept;
}

// By the last line, since a header's words may hold any of them. Beside a tab or a semicolon, a comma is a decimal
// mark.
char separatorOf(std::string_view text) {
  text.remove_suffix(1);
  const std::string_view line = trimmed(text.substr(text.rfind('\n') + 1));
  for (const char separator : {'\t', ';', ',', ' '}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ',';
}

std::vector<Row> rowsOf(const std::string& text, char separator) {
  std::vector<Row> rows(1);
  // libcsv hands its callbacks an untyped pointer.
  const auto addCell = [](void* cell, std::size_t size, void* to) {
    static_cast<std::vector<Row>*>(to)->back().emplace_back(static_cast<const char*>(cell), size);
  };
  const auto endRow = [](int, void* to) { static_cast<std::vector<Row>*>(to)->emplace_back(); };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> freeing(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  if (csv_parse(&parser, text.data(), text.size(), addCell, endRow, &rows) != text.size())
    throw Error(csv_strerror(csv_error(&parser)));
  csv_fini(&parser, addCell, endRow, &rows);
  for (Row& row : rows) {
    if (separator == ' ') std::erase(row, "");
    while (!row.empty() && row.back().empty()) row.pop_back();
  }
  std::erase_if(rows, [](const Row& row) { return row.empty(); });
  return rows;
}

template <class Number>
std::optional<Number> numberIn(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  const std::string_view text = std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// A row with one bad cell among numbers is a mistake, and no header. pandas heads its column of row labels with
// nothing.
bool isHeader(const Row& row) {
  const auto isNumber = [](const std::string& cell) { return numberIn<double>(cell).has_value(); };
  return row.front().empty() || std::ranges::none_of(row, isNumber);
}

// Nothing if a cell is no such number.
template <class Number>
std::optional<Array> cellsAs(Scalar scalar, const std::vector<Row>& rows, const std::vector<std::size_t>& axes) {
  Array array = Array::zeros(shapeOfAxes(Element::tight(scalar), axes));
  array.axes = axes;
  auto* next = array.bytes.writableAs<Number>();
  for (const Row& row : rows) {
    for (const std::string& cell : row) {
      const std::optional<Number> number = numberIn<Number>(cell);
      if (!number) return std::nullopt;
      *next++ = *number;
    }
  }
  return array;
}

void checkCells(const std::vector<Row>& rows, std::size_t firstRow) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::string place = "row " + std::to_string(row + firstRow);
    if (rows[row].size() != rows[0].size()) {
      throw Error(place + " has " + std::to_string(rows[row].size()) + " values, but the first has " +
                  std::to_string(rows[0].size()));
    }
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      constexpr std::size_t kMostQuoted = 40;
      const std::string& cell = rows[row][column];
      if (numberIn<double>(cell)) continue;
      throw Error(place + ", column " + std::to_string(column + 1) +
                  (cell.empty() ? " is empty" : " holds '" + cell.substr(0, kMostQuoted) + "', which is no number"));
    }
  }
}

}  // namespace

Array readTable(std::string_view bytes, Notes& notes) {
  const std::string text = withoutRemarks(decodedText(bytes));
  std::vector<Row> rows = text.empty() ? std::vector<Row>() : rowsOf(text, separatorOf(text));
  const bool hasHeader = !rows.empty() && isHeader(rows[0]);
  const bool hasRowLabels = hasHeader && rows[0].front().empty();
  if (hasHeader) rows.erase(rows.begin());
  if (hasRowLabels) {
    notes.emplace_back("The first column has no heading, so it is taken for row labels and left out.");
    for (Row& row : rows) row.erase(row.begin());
  }
  if (rows.empty() || rows[0].empty()) throw Error("it holds no numbers");
  checkCells(rows, hasHeader ? 2 : 1);

  std::vector<std::size_t> axes{rows.size(), rows[0].size()};
  if (axes[0] == 1 || axes[1] == 1) axes = {axes[0] * axes[1]};
  // A double cannot hold every 64-bit integer.
  if (auto array = cellsAs<std::int64_t>(Scalar::Long, rows, axes)) return *std::move(array);
  if (auto array = cellsAs<std::uint64_t>(Scalar::ULong, rows, axes)) return *std::move(array);
  return cellsAs<double>(Scalar::Double, rows, axes).value();
}

std::string tableBytes(const Array& array, char separator) {
  const ArrayShape& shape = array.shape;
  const std::vector<Field> components = componentsOf(shape.element);
  std::string text;
  // A field's name is an identifier, which no spreadsheet takes for a formula.
  if (shape.element.isStruct()) {
    for (const Field& component : components) text += component.name + separator;
    text.back() = '\n';
  }
  for (std::size_t i = 0; i < shape.extent.count(); ++i) {
    for (const Field& component : components)
      text +=
          formatScalar(array.bytes.data() + i * shape.element.size + component.offset, component.scalar) + separator;
    if (!shape.picture || (i + 1) % shape.extent.width == 0) text.back() = '\n';
  }
  return text;
}

}  // namespace kiln::formats
