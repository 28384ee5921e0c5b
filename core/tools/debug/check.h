// Runs a preset on Oclgrind, as much of it as a few seconds allow, and lists the faults that it meets.
#pragma once

#include <limits>

#include "core/run/session/code.h"
#include "core/tools/debug/check_report.h"

namespace kiln {

constexpr double kNoBudget = std::numeric_limits<double>::infinity();

struct CheckOptions {
  std::vector<FrameInputs> frames{{}};
  bool uninitialized = false;
  // In simulated instructions, not seconds, so that every machine checks the same work-groups.
  double budget = 20e6;
  std::function<void(std::string_view)> printed;  // gets the kernels' printf
};

// `code` is the preset's, read for `device`, on which nothing is run. Throws if the two make no plan.
CheckReport check(const Preset& preset, const Code& code, Inputs& inputs, const DeviceInfo& device,
                  CheckOptions options, const Deadline& deadline);

}  // namespace kiln
