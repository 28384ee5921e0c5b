// Machine code as an assembler's text. In it, `.loc 1 LINE` says which line of the program the code after it is from.
#pragma once

#include "core/base/model/blob.h"
#include "core/code/analysis/clang_setup.h"

namespace kiln {

// By Clang's back end, for a `processor` such as gfx1030. `builtIns` is a file of bitcode, or empty, which leaves
// them as calls. Throws Fault::Build if Clang cannot compile the program.
std::string compileForAmd(const Program& program, ClangSetup setup, const std::string& processor,
                          const std::string& builtIns);

// The functions of an ELF file for this machine's processor, each after its label. Empty if it is no such file.
std::string disassemble(const Blob& file);

}  // namespace kiln
