// kiln-cli drivers: lists and edits the drivers that were added to the system's.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

struct DriverFlags {
  std::string library;
  std::vector<std::string> environment;
  std::optional<int> remove;
};

Exit runDrivers(const DriverFlags& flags);

}  // namespace kiln::cli
