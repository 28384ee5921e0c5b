// What this process and its helpers hold, from /proc.
#pragma once

#include <vector>

namespace kiln::gui {

struct Footprint {
  std::vector<int> helpers;  // their process ids
  int descriptors = 0;       // of this process
  double ownMiB = 0;
  double helpersMiB = 0;
};

Footprint footprint();

}  // namespace kiln::gui
