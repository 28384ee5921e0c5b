// A plan's script from frame to frame: when it starts again, and what it keeps over an edit or a move to another
// worker.
#pragma once

#include "core/run/runtime/device_host.h"
#include "core/run/script/interpreter.h"

namespace kiln {

class ScriptRun {
public:
  ScriptRun(const Plan& plan, const Memories& memories, LaunchQueue& queue)
      : plan_(plan), memories_(memories), queue_(queue), host_(plan, memories, queue) {}

  // Before each frame, of any plan. Returns the resources that must start afresh, because the script will.
  std::set<std::string> prepare();
  // If an edited script fails, the one before it can go on where it was.
  const ScriptRequests& runFrame(const FrameInputs& inputs);

  std::optional<ScriptState> save();
  void restore(const std::optional<ScriptState>& state);

private:
  std::pair<std::uint64_t, std::uint64_t> fingerprintsOf(const ScriptStart& start) const;
  bool startIsStale() const;
  ScriptState start(Interpreter& interpreter, const ScriptMoment& now);
  ScriptState resume(Interpreter& interpreter);
  void noteFrame(ScriptState& state) const;
  void markLasting() const;

  const Plan& plan_;
  const Memories& memories_;
  LaunchQueue& queue_;
  DeviceHost host_;
  std::optional<ScriptState> state_;  // once it has started. Its variables are there while no interpreter has them
  std::unique_ptr<Interpreter> interpreter_;
};

}  // namespace kiln
