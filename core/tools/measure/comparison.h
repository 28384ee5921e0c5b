// Checks several candidates against one reference, and times them in interleaved rounds.
#pragma once

#include "core/tools/measure/benchmark.h"

namespace kiln {

// Samples trials that have been checked, and sets their medians and speed-ups. The first that can be ranked is the
// baseline.
void race(Benchmark& benchmark, const std::vector<Trial*>& trials, const Method& method);

// Whether it takes more than `ratio` times as long as its baseline, beyond the noise.
bool isSlowerThan(const Result& result, double ratio);

// Checks, races and judges.
std::vector<Result> compare(Benchmark& benchmark, std::vector<Trial> trials, const Method& method);
std::vector<Result> compare(Benchmark& benchmark, const std::vector<Candidate>& candidates, const Method& method);

}  // namespace kiln
