// Rewrites a program so that its work-items record what they do: for a profile, or for stepping.
#pragma once

#include "core/base/model/program.h"
#include "core/base/model/traced_program.h"
#include "core/code/analysis/clang_setup.h"

namespace kiln {

// Only `kernels` and the functions that they call keep their bodies. Of `breakpoints`, those with a condition count.
TracedProgram traceProgram(const Program& program, const ClangSetup& setup, const std::vector<std::string>& kernels,
                           TraceAim aim, const std::vector<Breakpoint>& breakpoints);

}  // namespace kiln
