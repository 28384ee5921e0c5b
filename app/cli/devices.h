// kiln-cli devices: lists every device of every platform.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

Exit runDevices(bool json);

}  // namespace kiln::cli
