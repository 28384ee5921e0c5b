// The tokens of a CUDA program, for reading its host code by brackets alone.
#pragma once

#include "core/code/cuda/text.h"

namespace kiln::cuda {

// Indices of tokens; `end` is past the last.
struct TokenSpan {
  std::size_t first = 0;
  std::size_t end = 0;
  bool empty() const { return first >= end; }
};

class HostText {
public:
  explicit HostText(const Text& text) : text_(text) {}

  std::size_t size() const { return text_.tokens.size(); }
  // Empty past either end.
  const std::string& operator[](std::size_t token) const { return text_[token]; }
  bool isName(std::size_t token) const { return token < size() && text_.tokens[token].name; }
  // The bracket that closes the (, [, { or < at `open`.
  std::size_t closing(std::size_t open) const;
  TokenSpan inside(std::size_t open) const { return {open + 1, closing(open)}; }
  // The parts of `list` between its commas.
  std::vector<TokenSpan> itemsOf(TokenSpan list) const;

private:
  const Text& text_;
};

// `list` has a space before and after each of its words.
bool isAmong(std::string_view list, const std::string& word);

}  // namespace kiln::cuda
