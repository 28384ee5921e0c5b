// kiln-cli check: builds a file, and says how each argument is bound.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

Exit runCheck(const JobFlags& flags);

}  // namespace kiln::cli
