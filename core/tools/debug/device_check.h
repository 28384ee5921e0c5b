// The guarded run: runs a plan on the user's own device, over its whole range, with every access checked.
#pragma once

#include "core/run/guarded/guard_report.h"
#include "core/tools/debug/check_report.h"

namespace kiln {

// Frames to run again, from a state. An empty state is the start.
struct Replay {
  Plan plan;
  State state;
  std::vector<FrameInputs> frames{{}};
  std::chrono::duration<double> frameLimit{};     // the user's, for an ordinary frame; 0: none
  std::function<void(std::string_view)> printed;  // gets the kernels' printf
};

// These replace what `engine` had loaded. They throw an Error that says why, if the code cannot be guarded or run.
CheckReport checkOnDevice(Engine& engine, const Replay& replay, GuardAim aim, const Deadline& deadline);

// The first operation that gave the value which `aim` seeks: that of the work-item under `element` of the shown
// resource if it met one, or else of the earliest pass. Nothing if no operation did.
std::optional<Finding> findOrigin(Engine& engine, const Replay& replay, GuardAim aim, std::size_t element,
                                  const Deadline& deadline);

struct Writer {
  std::string pass;
  Range workItem;  // its global id
  Location where;
};

// Who stores one number of a resource, in the last pass that does. Nothing if no work-item is seen to.
std::optional<Writer> findWriter(Engine& engine, const Replay& replay, const std::string& resource, std::size_t element,
                                 std::size_t component, const Deadline& deadline);

// "Work-item (3, 4) of 'blur' stores it."
std::string describe(const std::optional<Writer>& writer);

// What can be said after a crash, or after a write past the end of a buffer. It throws only if it is cancelled.
CheckReport explainFault(Engine& engine, const Replay& replay, const Deadline& deadline);

}  // namespace kiln
