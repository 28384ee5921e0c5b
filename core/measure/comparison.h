// Checks several contenders against one reference, and times them in interleaved rounds.
#pragma once

#include "core/measure/rig.h"

namespace kiln {

// Samples trials that have been checked, and sets their medians and speed-ups. The first that can be ranked is the
// baseline.
void race(Rig& rig, const std::vector<Trial*>& trials, const Method& method);

// The reference is the method's picture, else the output of the first that runs.
std::vector<Result> compare(Rig& rig, std::vector<Trial> trials, const Method& method);
std::vector<Result> compare(Rig& rig, const std::vector<Contender>& contenders, const Method& method);

}  // namespace kiln
