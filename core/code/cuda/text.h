// A CUDA program's text, with its tokens after preprocessing and what Clang had to say about it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/model/diagnostic.h"

namespace kiln::cuda {

// The tokens of one use of a macro all lie where that use does.
struct Token {
  std::string text;
  std::size_t offset = 0;
  bool isName = false;  // an identifier, and no keyword
};

// Indices of tokens; `end` is past the last.
struct Tokens {
  std::size_t first = 0;
  std::size_t end = 0;
  bool empty() const { return first >= end; }
};

struct Comment {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// A diagnostic whose place is still an offset into the text.
struct Finding {
  std::size_t offset = 0;
  Diagnostic diagnostic;

  bool isError() const { return diagnostic.severity == Severity::Error; }
};

// The offset of what stands in one of Kiln's own headers.
constexpr std::size_t kNowhere = std::string::npos;

struct Text {
  std::string characters;
  std::vector<std::size_t> lineStarts;
  std::vector<Token> tokens;
  std::vector<Comment> comments;
  std::map<std::size_t, std::string> missingHeaders;  // of those in quotes, by offset
  std::vector<Finding> findings;                      // Clang's, for host code too
  std::map<std::string, double> macroValues;
  bool packsTriples = false;  // its 3-vectors are to be structs, as large as CUDA's

  explicit Text(std::string text);

  // From 1; 0 for kNowhere.
  int lineAt(std::size_t offset) const;
  std::size_t startOfLineAt(std::size_t offset) const { return lineStarts[lineAt(offset) - 1]; }
  bool startsItsLine(std::size_t offset) const;
  std::string textOf(const Comment& comment) const {
    return characters.substr(comment.begin, comment.end - comment.begin);
  }

  // Empty past either end.
  const std::string& operator[](std::size_t token) const;
  bool isName(std::size_t token) const { return token < tokens.size() && tokens[token].isName; }
  // The bracket that closes the (, [, { or < at `open`.
  std::size_t closing(std::size_t open) const;
  // The parts of `list` between its commas.
  std::vector<Tokens> itemsOf(Tokens list) const;
  Tokens inside(std::size_t open) const { return {open + 1, closing(open)}; }
};

}  // namespace kiln::cuda
