#include "core/run/instrument/rehearsal.h"

#include <algorithm>

namespace kiln {

Plan withWidestRanges(Plan plan, const State& state, std::span<const FrameInputs> frames, Engine& engine,
                      const Deadline& deadline) {
  if (!plan.launchesVary()) return plan;
  Worker& worker = engine.worker(deadline);
  worker.process().setOutput({});
  worker.load(plan, engine.inputs(), deadline);
  worker.restore(state, deadline);
  std::vector<Range> widest(plan.launches.size());
  for (const FrameInputs& frame : frames) {
    const FrameTrace trace = worker.trace(frame, deadline);
    for (std::size_t i = 0; i < widest.size(); ++i) {
      for (std::size_t side = 0; side < std::min<std::size_t>(trace.widest[i].size(), 3); ++side) {
        if (side == widest[i].size()) widest[i].push_back(1);
        widest[i][side] = std::max(widest[i][side], trace.widest[i][side]);
      }
    }
  }
  for (std::size_t i = 0; i < widest.size(); ++i) {
    if (!widest[i].empty()) plan.launches[i].global = widest[i];
  }
  return plan;
}

Unrolled unrolled(const Plan& plan, const FrameInputs& frame, Inputs& inputs, const DeviceInfo& device,
                  const Deadline& deadline) {
  if (!plan.launchesVary()) return {plan};
  Worker worker(device.driver);
  worker.open(device, deadline);
  worker.load(plan, inputs, deadline);
  FrameTrace trace = worker.trace(frame, deadline);
  Unrolled made{plan, trace.isCut};
  made.plan.script.reset();
  made.plan.launches = std::move(trace.launches);
  made.plan.steps = std::move(trace.steps);
  return made;
}

Plan withFirstLaunches(const Plan& plan, const FrameInputs& frame, Inputs& inputs, const DeviceInfo& device,
                       const Deadline& deadline) {
  if (!plan.launchesVary()) return plan;
  Plan first = unrolled(plan, frame, inputs, device, deadline).plan;
  const std::vector<Launch> made = std::exchange(first.launches, plan.launches);
  first.steps.clear();
  for (Launch& launch : first.launches) {
    const auto found = std::ranges::find(made, launch.name, &Launch::name);
    if (found != made.end()) launch = *found;
    launch.live = {};
    first.steps.push_back({.launch = static_cast<int>(first.steps.size())});
  }
  return first;
}

}  // namespace kiln
