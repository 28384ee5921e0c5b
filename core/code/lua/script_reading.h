// A preset's script, read and parsed. Nothing of it is run here.
#pragma once

#include "core/base/model/script.h"
#include "core/code/lua/outline.h"
#include "core/code/source/assemble.h"

namespace kiln {

struct ReadScript {
  ScriptText source;
  ScriptOutline outline;
  std::optional<Diagnostic> syntaxError;
};

// Throws if its file cannot be read.
ReadScript readScript(const Source& source, const OpenTexts& open);

// As it is saved, or as an editor has it.
std::string bytesOfScript(const Source& source, const OpenTexts& open);

// Lua's messages open with this name, and then the line.
constexpr const char* kChunkName = "=script";

// One of Lua's messages, at the line that it names, else at `line`.
Diagnostic scriptError(const ScriptText& source, std::string_view message, int line = 0);

}  // namespace kiln
