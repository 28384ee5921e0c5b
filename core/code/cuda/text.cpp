#include "core/code/cuda/text.h"

#include <algorithm>

namespace kiln::cuda {
namespace {

bool opensBracket(const std::string& token) { return token == "(" || token == "[" || token == "{"; }
bool closesBracket(const std::string& token) { return token == ")" || token == "]" || token == "}"; }

}  // namespace

Text::Text(std::string text) : characters(std::move(text)), lineStarts{0} {
  for (std::size_t i = 0; i < characters.size(); ++i) {
    if (characters[i] == '\n') lineStarts.push_back(i + 1);
  }
}

int Text::lineAt(std::size_t offset) const {
  return offset == kNowhere ? 0 : static_cast<int>(std::ranges::upper_bound(lineStarts, offset) - lineStarts.begin());
}

bool Text::startsItsLine(std::size_t offset) const {
  return characters.find_first_not_of(" \t", startOfLineAt(offset)) == offset;
}

const std::string& Text::operator[](std::size_t token) const {
  static const std::string kNothing;
  return token < tokens.size() ? tokens[token].text : kNothing;
}

std::size_t Text::closing(std::size_t open) const {
  const bool isAngle = (*this)[open] == "<";
  int brackets = 0;
  int angles = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    const std::string& token = tokens[i].text;
    if (opensBracket(token)) ++brackets;
    if (closesBracket(token)) --brackets;
    if (isAngle && brackets == 0 && token == "<") ++angles;
    if (isAngle && brackets == 0 && (token == ">" || token == ">>")) angles -= static_cast<int>(token.size());
    if ((brackets <= 0 && angles <= 0) || (isAngle && token == ";")) return i;
  }
  return tokens.size();
}

std::vector<Tokens> Text::itemsOf(Tokens list) const {
  std::vector<Tokens> items;
  if (list.empty()) return items;
  items.push_back(list);
  for (std::size_t i = list.first; i < list.end; ++i) {
    // A "<" that nothing in the list closes is a comparison.
    const bool opensTemplate =
        (*this)[i] == "<" && isName(i - 1) && (*this)[closing(i)] == ">" && closing(i) < list.end;
    if (opensBracket((*this)[i]) || opensTemplate) {
      i = closing(i);
    } else if ((*this)[i] == ",") {
      items.back().end = i;
      items.push_back({i + 1, list.end});
    }
  }
  return items;
}

}  // namespace kiln::cuda
