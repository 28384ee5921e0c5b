// Where a script or a counter decides the launches, a tool first runs the frame as it is, to learn them.
#pragma once

#include <span>

#include "core/run/session/engine.h"

namespace kiln {

// Each launch has a range that holds all of those that it runs over in these frames. It runs as before.
Plan withWidestRanges(Plan plan, const State& state, std::span<const FrameInputs> frames, Engine& engine,
                      const Deadline& deadline);

struct Unrolled {
  Plan plan;           // with a launch of its own for each time that a pass ran, and no script
  bool isCut = false;  // only the first runs of some pass are in it
};

// The first frame. Throws as a run of it does.
Unrolled unrolled(const Plan& plan, const FrameInputs& frame, Inputs& inputs, const DeviceInfo& device,
                  const Deadline& deadline);

// Each pass once, as it first runs in that frame. One that does not run keeps what the preset says.
Plan withFirstLaunches(const Plan& plan, const FrameInputs& frame, Inputs& inputs, const DeviceInfo& device,
                       const Deadline& deadline);

}  // namespace kiln
