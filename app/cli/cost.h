// kiln-cli cost: what each pass takes, and the code that was generated for it.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

Exit runCost(const JobFlags& flags);
Exit runGeneratedCode(const JobFlags& flags);

}  // namespace kiln::cli
