// Reads the text that an assembler takes: PTX, or what the analyzer makes.
#pragma once

#include "core/tools/debug/machine_code.h"

namespace kiln {

// Its labels and instructions, with the lines of `program` that `.loc` gives them. Directives and comments are dropped.
std::vector<CodeLine> linesOfAssembly(std::string_view text, const Program& program);

// Only the functions of those names, and those that they call.
std::vector<CodeLine> withFunctions(const std::vector<CodeLine>& lines, std::set<std::string> names);

// From the comments that Clang puts after a kernel.
AmdUse amdUseIn(std::string_view text, const std::string& kernel);

}  // namespace kiln
