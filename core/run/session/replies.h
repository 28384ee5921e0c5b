// Whether a worker's reply can be of the plan that it has loaded. Code that gets one which passes may index by it.
#pragma once

#include "core/base/model/frame.h"
#include "core/base/model/plan.h"

namespace kiln {

bool isSound(const FrameReport& report, const Plan& plan);
bool isSound(const FrameTrace& trace, const Plan& plan);
bool isSound(const Shown& shown, const Plan& plan);
bool isSound(const Sketched& sketched, const Plan& plan);
bool isSound(const Values& values, const Plan& plan);
bool isSound(const State& state, const Plan& plan);

}  // namespace kiln
