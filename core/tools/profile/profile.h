// What each line of a frame costs, by one model that is the same on every device. docs/profile.md states it.
#pragma once

#include <array>

#include "core/base/model/traced_program.h"
#include "core/run/instrument/copy.h"

namespace kiln {

constexpr std::uint32_t kSectorBytes = 32;
constexpr std::uint32_t kBanks = 32;
constexpr std::uint32_t kBankBytes = 4;

// One access by one warp.
struct WarpAccess {
  AddressSpace space = AddressSpace::Global;
  std::string memory;
  bool writes = false;
  bool isAtomic = false;
  std::uint32_t bytes = 0;                                      // for each lane
  std::array<std::optional<std::uint32_t>, kWarpLanes> places;  // of the lanes that take part
  std::size_t taken = 0;                                        // sectors, or turns
  std::size_t needed = 0;                                       // if the same bytes lay side by side
};

// Which lanes of one warp ran something together.
struct WarpLanes {
  std::uint32_t running = 0;  // a bit for each
  std::size_t population = kWarpLanes;
};

struct LineProfile {
  Location where;
  double visits = 0;
  double active = 0;
  std::optional<double> coalescing;
  std::optional<double> bankConflicts;
  double share = 0;  // of the frame's cost
  // Each of these is an example, and is there only if the line has that trouble.
  std::optional<WarpLanes> divergence;
  std::optional<WarpAccess> scattering;
  std::optional<WarpAccess> conflict;
};

// Of a whole frame.
struct ProfileTotals {
  double cost = 0;
  double memoryBytes = 0;  // in the sectors that each warp touches, once for each warp; and in images
  double operations = 0;   // with idle lanes, and with each turn of local memory as four
  std::size_t launches = 0;
};

struct Profile {
  std::vector<LineProfile> lines;  // by file and line
  ProfileTotals totals;
  std::vector<std::string> notes;  // on what was sampled or left out
};

// These throw an Error that says why, where the code cannot be profiled. They replace what `engine` had loaded.
Profile profileOf(Engine& engine, const FrameSnapshot& snapshot, const Deadline& whole);

// The operations and accesses of each work-item of the pass that writes the shown resource, as uints.
Array workMapOf(Engine& engine, const FrameSnapshot& snapshot, const Deadline& whole);

}  // namespace kiln
