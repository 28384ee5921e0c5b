// Writes the conditions of breakpoints into a program, where they see the variables and macros of their lines.
#pragma once

#include "core/base/model/program.h"
#include "core/base/model/traced_program.h"
#include "core/code/analysis/clang_setup.h"

namespace kiln {

// Each condition is the argument of a call of this function, which gives 0.
constexpr const char* kConditionFunction = "kiln_met";

struct Conditioned {
  Program program;  // with the same lines
  ClangSetup setup;
  std::optional<Diagnostic> error;  // DiagnosticCode::BadSetting if a breakpoint is to blame
};

Conditioned withConditions(const Program& program, const ClangSetup& setup, const std::vector<Breakpoint>& breakpoints);

}  // namespace kiln
