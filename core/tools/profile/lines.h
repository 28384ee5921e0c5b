// From the counts of sites to the figures of lines.
#pragma once

#include "core/tools/profile/cost_sample.h"

namespace kiln {

// With its lines, and those of its totals that the counts decide.
Profile profileFrom(const std::vector<PassCounts>& passes);

}  // namespace kiln
