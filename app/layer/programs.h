// Follows each program from its text, through compiling, linking and cached binaries, to its kernels.
#pragma once

#include "app/layer/layer.h"

namespace kiln::layer {

// A program as it was last built. It never changes: another build makes another.
struct BuiltProgram {
  journal::ProgramSource source;
  std::string options;  // of the build or the link, which a binary has too
};

std::shared_ptr<const BuiltProgram> builtProgramOf(cl_program program);

void hookPrograms(cl_icd_dispatch& own);

}  // namespace kiln::layer
