// Results as rows of words, for a terminal and for a page.
#pragma once

#include "core/tools/measure/tuner.h"

namespace kiln {

// The first row has the headings.
using Table = std::vector<std::vector<std::string>>;

// The columns for a sweep's point and for GFLOP/s are there only if a row has them.
Table tableOf(const std::vector<Result>& results);
// The right ones first, the fastest on top.
Table tableOf(const TuneReport& report);

}  // namespace kiln
