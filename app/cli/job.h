// The flags that every command with a FILE shares, and the steps from them to a plan.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/run/session/device_list.h"
#include "core/run/session/engine.h"

namespace kiln::cli {

enum class Exit { Done, Build, Usage, Crash, NoDevice, Disagree, TooSlow };

Exit exitFor(Fault fault);

struct JobFlags {
  std::string file;
  std::string kernel;
  std::vector<std::string> inputs;
  std::vector<std::string> sets;
  std::vector<std::string> defines;
  std::vector<std::string> includes;
  std::string size;
  std::string sound;
  std::vector<std::string> globals;
  std::vector<std::string> locals;
  std::vector<std::string> offsets;
  bool roundUp = false;
  double time = 0;
  int frames = 1;
  double fps = 60;
  double timeout = 0;  // 0: none
  std::vector<std::string> devices;
  bool json = false;
  bool strict = false;

  FrameInputs frameInputs(int frame) const { return {time + frame / fps, frame}; }
  Deadline deadline() const { return {.limit = std::chrono::duration<double>(timeout)}; }
};

// Thrown once the diagnostics that explain it have been printed.
struct Reported {
  Exit exit;
};

void print(const Diagnostics& diagnostics);

// FILE with the flags laid over it, except for inputs that name no argument.
Preset presetOf(const JobFlags& flags);

// The files after -i, for `makePlan` to hand out.
InputFiles inputFilesOf(const JobFlags& flags);

// On the device that --device names. Kernels' printf goes to stdout, or to stderr under --json.
Engine openEngine(const JobFlags& flags, const Deadline& deadline);

// Builds and binds `preset`, printing every diagnostic. Throws Reported if that gives no plan. Afterwards `preset`
// names its kernel and holds every input, as it would be saved.
Plan preparePlan(const JobFlags& flags, Preset& preset, Engine& engine, const Deadline& deadline);
// The same for a command that runs the kernel for its result: a guess that only a run can prove is tried first.
Planned prepareTriedPlan(const JobFlags& flags, Preset& preset, Engine& engine, const Deadline& deadline);

}  // namespace kiln::cli
