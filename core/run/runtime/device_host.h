// Does on the device what a script asks for, and notes what it has used.
#pragma once

#include "core/run/runtime/launch_queue.h"
#include "core/run/script/script_host.h"

namespace kiln {

class DeviceHost : public ScriptHost {
public:
  // By place in the plan.
  struct Uses {
    std::vector<int> launches;  // how many of each pass
    std::vector<bool> written;  // of each resource
    ScriptRequests requests;
  };

  DeviceHost(const Plan& plan, const Memories& memories, LaunchQueue& queue)
      : plan_(plan), memories_(memories), queue_(queue) {}

  void forgetUses();
  const Uses& uses() const { return uses_; }

  void run(const PassCall& call) override;
  std::vector<ScriptNumber> read(std::string_view resource, std::size_t first,
                                 std::optional<std::size_t> count) override;
  void write(std::string_view resource, std::span<const ScriptNumber> values, std::size_t first) override;
  void swap(std::string_view one, std::string_view other) override;
  Extent size(std::string_view resource) override { return plan_.resources[resourceNamed(resource)].shape.extent; }
  void show(std::string_view resource) override;
  ControlValue control(const ScriptControl& control) override;

private:
  // Nothing for a bypassed pass that has nothing to do.
  std::optional<int> passNamed(std::string_view name) const;
  int resourceNamed(std::string_view name) const;
  void setArgument(int pass, Launcher& launcher, const GivenArgument& given);
  void setResource(Launcher& launcher, const ScriptedArgument& argument, const GivenArgument& given);
  void noteWritten(int resource);

  const Plan& plan_;
  const Memories& memories_;
  LaunchQueue& queue_;
  Uses uses_;
};

}  // namespace kiln
