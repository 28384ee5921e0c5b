// CUDA text as the parser saw it, token by token, and the changes to be made to it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/model/diagnostic.h"
#include "core/base/model/translation.h"

namespace kiln::cuda {

// One token after preprocessing. The tokens of one use of a macro all lie where that use does.
struct Token {
  std::string text;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool name = false;  // an identifier, and no keyword
  bool spaced = false;
};

// Indices of tokens, both included.
struct Tokens {
  std::size_t first = 0;
  std::size_t last = 0;
};

// What becomes of a character that lies between tokens.
enum class Ink : char { Hidden, Space, Comment, Directive };

// A #define or #undef.
struct Definition {
  std::string name;
  int firstLine = 0;
  int lastLine = 0;
  bool number = false;  // plain arithmetic, which a preset's expressions can use
};

struct Expansion {
  std::string name;
  bool portable = false;  // the user's own macro, under a name that OpenCL leaves free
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

// What the file's host code says, as far as that is constant.
struct HostFacts {
  std::map<std::string, HostLaunch> launches;          // by kernel
  std::map<std::string, std::vector<double>> symbols;  // what cudaMemcpyToSymbol copies to each
  std::string samplerKeys;                             // as in a //@ comment
};

struct Text {
  std::string characters;
  std::vector<Ink> ink;
  std::vector<std::size_t> lineStarts;
  std::vector<Token> tokens;
  std::vector<Definition> definitions;
  std::multimap<std::size_t, Expansion> expansions;   // by offset
  std::vector<Comment> annotations;                   // the //@ comments
  std::map<std::size_t, std::string> missingHeaders;  // of those in quotes, by offset
  std::vector<Finding> findings;                      // Clang's, for host code too
  std::map<std::string, double> macroValues;
  HostFacts host;

  explicit Text(std::string text);

  int lineAt(std::size_t offset) const;
  int lineOf(std::size_t token) const { return lineAt(tokens.at(token).begin); }
  // Empty past either end.
  const std::string& operator[](std::size_t token) const;
  // The bracket that closes the one at `open`.
  std::size_t closing(std::size_t open) const;
  // Where the spaces and comments that follow `offset` on its line end.
  std::size_t endOfComments(std::size_t offset) const;
  void paint(std::size_t begin, std::size_t end, Ink with);

  // The top-level declarations, found from brackets alone so that host code which does not parse can be told apart.
  // The braces of namespaces and of extern "C" belong to none.
  std::vector<Tokens> declarations() const;
};

struct Line {
  int source = 0;  // the line of the CUDA text; 0 for Kiln's own
  std::string text;
};

class Edits {
public:
  struct Edit {
    std::string before;
    std::optional<std::string> text;
    std::string after;
    std::vector<Line> lines;  // follow the token
  };

  void replace(Tokens tokens, const std::string& text);
  void replace(std::size_t token, const std::string& text) { edits_[token].text = text; }
  void erase(Tokens tokens) { replace(tokens, ""); }
  // What is wrapped first ends up outermost.
  void wrap(Tokens tokens, const std::string& before, const std::string& after);
  void addLine(std::size_t token, Line line) { edits_[token].lines.push_back(std::move(line)); }

  const Edit& at(std::size_t token) const;

private:
  std::map<std::size_t, Edit> edits_;
};

}  // namespace kiln::cuda
