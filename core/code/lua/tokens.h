// Lua's text as words, strings and symbols, without its comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln::lua {

enum class TokenKind { Word, Keyword, String, Number, Symbol, Comment };

struct Token {
  TokenKind kind = TokenKind::Symbol;
  std::string text;  // of a string, what stands between its quotes
  std::size_t begin = 0;
  std::size_t end = 0;
  int line = 1;

  bool is(std::string_view symbol) const { return kind != TokenKind::String && text == symbol; }
};

enum class Comments { Dropped, Kept };

// The text need not be valid.
std::vector<Token> tokensOf(std::string_view text, Comments comments = Comments::Dropped);

const std::vector<std::string>& keywords();

}  // namespace kiln::lua
