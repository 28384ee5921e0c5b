#include "core/code/cuda/host_text.h"

namespace kiln::cuda {

bool isAmong(std::string_view list, const std::string& word) {
  return !word.empty() && list.find(" " + word + " ") != std::string_view::npos;
}

std::size_t HostText::closing(std::size_t open) const {
  const bool isAngle = (*this)[open] == "<";
  int brackets = 0;
  int angles = 0;
  for (std::size_t i = open; i < size(); ++i) {
    const std::string& token = text_[i];
    if (isAmong(" ( [ { ", token)) ++brackets;
    if (isAmong(" ) ] } ", token)) --brackets;
    if (isAngle && brackets == 0 && token == "<") ++angles;
    if (isAngle && brackets == 0 && (token == ">" || token == ">>")) angles -= static_cast<int>(token.size());
    if ((brackets <= 0 && angles <= 0) || (isAngle && token == ";")) return i;
  }
  return size();
}

std::vector<TokenSpan> HostText::itemsOf(TokenSpan list) const {
  std::vector<TokenSpan> items;
  if (list.empty()) return items;
  items.push_back(list);
  for (std::size_t i = list.first; i < list.end; ++i) {
    // A "<" that nothing in the list closes is a comparison.
    const bool opensTemplate =
        (*this)[i] == "<" && isName(i - 1) && (*this)[closing(i)] == ">" && closing(i) < list.end;
    if (isAmong(" ( [ { ", (*this)[i]) || opensTemplate) {
      i = closing(i);
    } else if ((*this)[i] == ",") {
      items.back().end = i;
      items.push_back({i + 1, list.end});
    }
  }
  return items;
}

}  // namespace kiln::cuda
