// Runs a plan, frame by frame, and holds its state on the device.
#pragma once

#include <set>

#include "core/run/runtime/launch_queue.h"
#include "core/run/runtime/script_run.h"

namespace kiln {

class Executor {
public:
  explicit Executor(Context& context)
      : context_(context), queue_(context, memories_), script_(plan_, memories_, queue_) {}

  void load(const Plan& plan, const std::map<std::string, Blob>& contents);
  FrameReport run(const FrameInputs& inputs, const std::map<std::string, Blob>& contents, Pace pace = {});
  // The two halves of `run`. The device works in between.
  void start(const FrameInputs& inputs, const std::map<std::string, Blob>& contents, Pace pace = {});
  FrameReport finish();
  // Of the last frame, if its pace asked for one.
  const FrameTrace& trace() const { return queue_.trace(); }
  State save();
  void restore(const State& state);

  Memory& memory(const std::string& name);

private:
  Memories unloadFor(const Plan& plan);
  void findDueSteps();
  void resetResources(bool clear);
  int repeatsOf(const Step& step, int iteration);
  void runSteps(const std::vector<Step>& steps, int iteration);

  Context& context_;
  Plan plan_;
  Memories memories_;
  LaunchQueue queue_;
  ScriptRun script_;
  std::set<std::uint64_t> done_;       // the fingerprints of the once-steps that have run
  std::set<const Memory*> undefined_;  // those that must be reset before the next frame, kept or not
  Milliseconds upload_{};              // spent on loading, and reported with the next frame
  // Of the frame that has started.
  std::chrono::steady_clock::time_point began_;
  std::size_t launchesMade_ = 0;
  ScriptRequests requests_;
};

}  // namespace kiln
