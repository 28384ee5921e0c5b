#include "core/run/session/replies.h"

#include <algorithm>

namespace kiln {

bool isSound(const FrameReport& report, const Plan& plan) {
  const Timing& timing = report.timing;
  const auto isLaunch = [&](int index) { return index >= 0 && index < std::ssize(plan.launches); };
  return timing.launches.size() == plan.launches.size() && std::ranges::all_of(timing.order, isLaunch);
}

bool isSound(const FrameTrace& trace, const Plan& plan) {
  const auto isOfAPass = [&](const Launch& launch) {
    const auto isOwn = [&](const BoundArgument& argument) {
      const auto* memory = std::get_if<MemoryArgument>(&argument);
      return memory == nullptr || (memory->resource >= 0 && memory->resource < std::ssize(plan.resources));
    };
    return std::ranges::count(plan.launches, launch.program, &Launch::program) > 0 &&
           std::ranges::all_of(launch.arguments, isOwn);
  };
  const auto isListed = [&](const Step& step) {
    return step.launch < std::ssize(trace.launches) && step.steps.empty();
  };
  return trace.widest.size() == plan.launches.size() && std::ranges::all_of(trace.launches, isOfAPass) &&
         std::ranges::all_of(trace.steps, isListed);
}

bool isSound(const Shown& shown, const Plan& /*plan*/) {
  const Picture& picture = shown.picture;
  if (picture.width < 0 || picture.height < 0) return false;
  return picture.pixels.size() >= std::size_t{4} * picture.width * picture.height;
}

bool isSound(const Sketched& sketched, const Plan& plan) {
  return isSound(sketched.report, plan) && isSound(Shown{sketched.picture}, plan);
}

bool isSound(const Values& values, const Plan& plan) {
  const Array& array = values.array;
  const bool planned = std::ranges::count(plan.resources, array.shape, &Resource::shape) > 0;
  return planned && array.bytes.size() >= array.shape.byteCount();
}

bool isSound(const State& state, const Plan& plan) {
  return std::ranges::all_of(state.kept, [&](const auto& entry) {
    const auto resource = std::ranges::find(plan.resources, entry.first, &Resource::fingerprint);
    return resource != plan.resources.end() && entry.second.size() == resource->byteCount();
  });
}

}  // namespace kiln
