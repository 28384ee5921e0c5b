// Runs a changed copy of a frame beside the live one, and reads what it found. The copy has a worker of its own and
// starts from a copy of the state, so the picture on screen never depends on it.
#pragma once

#include <functional>
#include <optional>

#include "core/run/instrument/rehearsal.h"
#include "core/run/session/engine.h"

namespace kiln {

// All that it takes to run one frame again.
struct FrameSnapshot {
  Plan plan;
  State state;
  FrameInputs inputs;
  std::chrono::duration<double> frameLimit{};  // the user's, for an ordinary frame; 0: none
};

// A copy that has run.
struct RanCopy {
  Worker& worker;
  std::string printed;  // up to a MiB
  Deadline deadline;    // for reading from `worker`
  Timing timing;
};

template <class Result>
struct Instrumented {
  Plan plan;  // does all that the original does
  std::function<Result(const RanCopy&)> read;
};

// Rewrites a plan. It throws an Error that says why, where it cannot.
template <class Result>
using Instrument = std::function<Instrumented<Result>(const Plan&, Engine&, const Deadline&)>;

// Adds a buffer of Kiln's own to `plan`, and returns its index. Throws if the device has no room for it.
int addRecord(Plan& plan, const std::string& name, const ArrayShape& shape, bool keep, const DeviceInfo& device);

// The driver's first error, if it refuses the copy.
std::optional<Diagnostic> buildCopy(const Program& copy, Worker& worker, const Deadline& deadline);

// The one rule for a copy's time limits. With no limit for a frame, `whole` is the only one.
Deadline deadlineToPrepare(const FrameSnapshot& snapshot, const Deadline& whole);
Deadline deadlineToRun(const FrameSnapshot& snapshot, const Deadline& whole);

// Runs the snapshot's frame with `plan` in place of its own. It replaces what `engine` had loaded.
RanCopy runInPlace(Engine& engine, const FrameSnapshot& snapshot, const Plan& plan, const Deadline& whole);

template <class Result>
Result runCopy(Engine& engine, const FrameSnapshot& snapshot, const Instrument<Result>& instrument,
               const Deadline& whole) {
  const Plan plan = withWidestRanges(snapshot.plan, snapshot.state, {&snapshot.inputs, 1}, engine,
                                     deadlineToPrepare(snapshot, whole));
  const Instrumented<Result> copy = instrument(plan, engine, deadlineToPrepare(snapshot, whole));
  return copy.read(runInPlace(engine, snapshot, copy.plan, whole));
}

}  // namespace kiln
