// Judges every output of each result: against what is expected of it, or else against a reference row's.
#pragma once

#include "core/tools/measure/result.h"

namespace kiln {

struct Leeway {
  std::optional<double> tolerance;
  std::optional<double> outliers;  // in place of the preset's
};

// Sets the agreements, and the status that follows from the worst. `reference` may be `result` itself.
void judge(Result& result, const Result& reference, const Leeway& leeway);

// Judges each that ran against the first of its own point that did. A `picture` is the reference for the shown output
// of all. It may be done again with another leeway.
void judgeOutputs(std::vector<Result>& results, const std::optional<Array>& picture, const Leeway& leeway);

}  // namespace kiln
