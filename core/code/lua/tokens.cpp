#include "core/code/lua/tokens.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace kiln::lua {
namespace {

bool isWordByte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

struct Scanned {
  TokenKind kind;
  std::size_t length;
  std::string_view text;
};

// [[...]] or [==[...]==]
std::optional<Scanned> longBracketAt(std::string_view rest) {
  const std::size_t second = rest.find_first_not_of('=', 1);
  if (!rest.starts_with('[') || second == std::string_view::npos || rest[second] != '[') return std::nullopt;
  const std::string closer = "]" + std::string(second - 1, '=') + "]";
  const std::size_t close = std::min(rest.find(closer, second + 1), rest.size());
  return Scanned{TokenKind::String, std::min(close + closer.size(), rest.size()),
                 rest.substr(second + 1, close - second - 1)};
}

Scanned quotedAt(std::string_view rest) {
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
  return {TokenKind::String, std::min(end + 1, rest.size()), rest.substr(1, end - 1)};
}

Scanned tokenAt(std::string_view rest) {
  if (rest.starts_with("--")) {
    const std::optional<Scanned> block = longBracketAt(rest.substr(2));
    return {TokenKind::Comment, block ? block->length + 2 : std::min(rest.find('\n'), rest.size()), {}};
  }
  if (const std::optional<Scanned> block = longBracketAt(rest)) return *block;
  if (rest[0] == '"' || rest[0] == '\'') return quotedAt(rest);
  const auto runOf = [&](const auto& belongs) {
    return rest.substr(0, std::ranges::find_if_not(rest, belongs) - rest.begin());
  };
  if (std::isdigit(static_cast<unsigned char>(rest[0])) != 0) {
    const std::string_view number = runOf([](char byte) { return isWordByte(byte) || byte == '.'; });
    return {TokenKind::Number, number.size(), number};
  }
  if (const std::string_view word = runOf(isWordByte); !word.empty())
    return {std::ranges::count(keywords(), word) > 0 ? TokenKind::Keyword : TokenKind::Word, word.size(), word};
  for (const std::string_view pair : {"==", "~=", "<=", ">=", "..", "::"}) {
    if (rest.starts_with(pair)) return {TokenKind::Symbol, pair.size(), pair};
  }
  return {TokenKind::Symbol, 1, rest.substr(0, 1)};
}

}  // namespace

const std::vector<std::string>& keywords() {
  static const std::vector<std::string> kWords{"and",      "break",  "do",   "else", "elseif", "end",  "false", "for",
                                               "function", "goto",   "if",   "in",   "local",  "nil",  "not",   "or",
                                               "repeat",   "return", "then", "true", "until",  "while"};
  return kWords;
}

std::vector<Token> tokensOf(std::string_view text, Comments comments) {
  std::vector<Token> tokens;
  int line = 1;
  for (std::size_t at = 0; at < text.size();) {
    if (std::isspace(static_cast<unsigned char>(text[at])) != 0) {
      if (text[at++] == '\n') ++line;
      continue;
    }
    const Scanned next = tokenAt(text.substr(at));
    if (next.kind != TokenKind::Comment || comments == Comments::Kept)
      tokens.push_back({next.kind, std::string(next.text), at, at + next.length, line});
    line += static_cast<int>(std::ranges::count(text.substr(at, next.length), '\n'));
    at += next.length;
  }
  return tokens;
}

}  // namespace kiln::lua
