// kiln-cli cost: what each pass takes, and the code that was generated for it.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

Exit runCost(const JobFlags& flags);
Exit runGeneratedCode(const JobFlags& flags);
// The figures of the code for `target`, or with `printsCode` the code itself.
Exit runMachineCode(const JobFlags& flags, const std::string& target, bool printsCode);

}  // namespace kiln::cli
