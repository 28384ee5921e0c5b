// Answers an editor's questions about a host script, as Assistant does for a program.
#pragma once

#include "core/code/lua/tokens.h"
#include "core/tools/assist/assist.h"

namespace kiln {

class ScriptAssistant {
public:
  // `passes` and `resources` are the names that its strings may hold.
  ScriptAssistant(const std::string& text, std::vector<std::string> passes, std::vector<std::string> resources);

  std::vector<Symbol> completions(const Location& where) const;
  std::optional<Symbol> symbolAt(const Location& where) const;
  std::optional<CallTip> callTip(const Location& where) const;
  static std::vector<Fix> fixes() { return {}; }

private:
  std::size_t offsetAt(const Location& where) const;
  // The last token that starts before `offset`, or -1.
  std::ptrdiff_t tokenBefore(std::size_t offset) const;
  // The name before the bracket that is open at that token, and the commas since.
  std::pair<std::string, int> callAround(std::ptrdiff_t token) const;
  std::vector<Symbol> namesForString(std::ptrdiff_t token) const;

  std::string text_;
  std::vector<lua::Token> tokens_;
  std::vector<std::string> passes_;
  std::vector<std::string> resources_;
};

}  // namespace kiln
