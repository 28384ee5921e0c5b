#include "core/base/model/plan.h"

#include <algorithm>

namespace kiln {
namespace {

bool repeatsVary(const Step& step) { return step.liveRepeat || std::ranges::any_of(step.steps, repeatsVary); }

}  // namespace

bool Plan::launchesVary() const {
  const auto hasLiveRanges = [](const Launch& launch) { return !launch.live.empty(); };
  return script || std::ranges::any_of(steps, repeatsVary) || std::ranges::any_of(launches, hasLiveRanges);
}

}  // namespace kiln
