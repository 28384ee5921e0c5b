// Answers an editor's questions about a place in a program, as blocking calls. The code need not be complete.
#pragma once

#include <optional>

#include "core/code/source/assemble.h"
#include "core/run/session/analyzer.h"

namespace kiln {

// The first of the preset's programs that `file` is part of. Throws if there is none, or if it is CUDA.
Program programHolding(const std::string& file, const Preset& preset, const OpenTexts& open);

// Those that `typed` may stand for, the likeliest first: itself, names that start with it, then names that hold it.
std::vector<Symbol> matching(const std::vector<Symbol>& symbols, const std::string& typed);

struct CallTip {
  std::string declaration;
  std::string help;
  TextRange argument;  // in `declaration`, the one being typed; empty past the last
};

// Where a declaration has the parameter with that index. Empty past the last.
TextRange parameterOf(const std::string& declaration, int index);

class Assistant {
public:
  Assistant(Program program, DeviceInfo device, Analyzer& analyzer, Deadline deadline);

  // Every name that could stand where the word at `where` does, the user's own first. None in comments and numbers.
  std::vector<Symbol> completions(const Location& where);
  // What the word at `where` names; it tells where that is defined.
  std::optional<Symbol> symbolAt(const Location& where);
  // For the innermost call whose brackets are open at `where`.
  std::optional<CallTip> callTip(const Location& where);
  std::vector<Fix> fixes();

private:
  std::optional<TextRange> wordAt(const Location& where) const;
  TextRange wordAround(std::size_t offset) const;
  std::optional<Symbol> lookUp(const TextRange& word);
  bool followsDot(std::size_t offset) const;

  Program program_;
  std::string code_;  // the program's text with comments and strings blank
  DeviceInfo device_;
  Analyzer& analyzer_;
  Deadline deadline_;
};

}  // namespace kiln
