// What holds a frame back: memory, arithmetic, or the cost of launching. The amounts are the model's, and the rates and
// the frame's own time are measured.
#pragma once

#include "core/tools/profile/profile.h"

namespace kiln {

// Each is 0 if it cannot be measured.
struct DeviceRates {
  double bytesPerSecond = 0;       // of a copy
  double operationsPerSecond = 0;  // counting a multiply-add as two
  Milliseconds launch{};           // of a kernel that does nothing
};

enum class Limiter { Memory, Arithmetic, Launch };

struct FrameBound {
  Limiter limiter = Limiter::Arithmetic;
  ProfileTotals counted;
  DeviceRates rates;
  Milliseconds timed{};
  // What each would take by itself, at those rates.
  Milliseconds memory{};
  Milliseconds arithmetic{};
  Milliseconds launches{};
};

// Takes a second or two, the first time in a process that it is asked about a device.
DeviceRates ratesOf(const DeviceInfo& device, const Deadline& deadline);

// The kernels' time in the best of a few plain runs. It replaces what `engine` had loaded.
Milliseconds timeOfFrame(Engine& engine, const FrameSnapshot& snapshot, const Deadline& whole);

FrameBound boundOf(const ProfileTotals& counted, const DeviceRates& rates, Milliseconds timed);

std::string nameOf(Limiter limiter);
// A sentence or two.
std::string describe(const FrameBound& bound);
// A line for each figure behind that, which says whether it is counted or timed.
std::vector<std::string> figuresBehind(const FrameBound& bound);

}  // namespace kiln
