// kiln-cli profile: what each line costs, and what holds the frame back.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

Exit runProfile(const JobFlags& flags);

}  // namespace kiln::cli
