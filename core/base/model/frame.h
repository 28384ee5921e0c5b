// What goes into building and running a plan, and what comes out.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/base/model/array.h"
#include "core/base/model/blob.h"
#include "core/base/model/diagnostic.h"
#include "core/base/model/live_sources.h"
#include "core/base/model/script.h"
#include "core/base/model/view.h"

namespace kiln {

using Milliseconds = std::chrono::duration<double, std::milli>;

enum class AddressSpace { Private, Global, Constant, Local };

// An argument as the driver reports it: typedef names, and no struct layout.
struct DriverArgument {
  std::string name;
  std::string type;
  AddressSpace space = AddressSpace::Private;
  bool readOnly = false;
  bool writeOnly = false;
};

struct DriverKernel {
  std::string name;
  std::vector<DriverArgument> arguments;
  std::size_t maxWorkGroup = 0;
  std::size_t preferredMultiple = 0;
  std::size_t localBytes = 0;
  std::size_t privateBytes = 0;
};

struct BuildResult {
  bool ok = false;
  bool cached = false;
  std::string log;
  Milliseconds time{};
  std::vector<DriverKernel> kernels;
};

// Position and movement are fractions of the picture, from its top left.
struct Pointer {
  double x = 0;
  double y = 0;
  double dx = 0;
  double dy = 0;
  int buttons = 0;
  bool operator==(const Pointer&) const = default;
};

struct FrameInputs {
  double time = 0;
  int frame = 0;
  Pointer pointer;
  std::set<int> keys;  // the codes of those that are down
  Loudness loudness;   // a Worker works it out from the time
};

enum class Clock { Device, Host };

struct Timing {
  Clock clock = Clock::Device;
  std::vector<Milliseconds> launches;  // for each of the plan's, repeats added up
  Milliseconds upload{};
  Milliseconds download{};
  std::vector<int> order;     // every launch that the frame made, as an index into the plan's
  Milliseconds withScript{};  // of a scripted frame, by the host's clock: with the script's own work and its waits
  bool isSampled = false;     // many short launches of a pass were made, and only some of them timed

  Milliseconds kernel() const {
    Milliseconds sum{};
    for (const Milliseconds time : launches) sum += time;
    return sum;
  }
};

struct FrameReport {
  Timing timing;
  Diagnostics diagnostics;
  ScriptRequests requests;
};

// A resource read back for the screen.
struct Shown {
  Picture picture;
  Milliseconds download{};
};

// A frame of which only a lattice was run.
struct Sketched {
  FrameReport report;
  Picture picture;  // a pixel for each of the lattice's; none if the kernel did not write those
};

// A resource read back as it is.
struct Values {
  Array array;
  Milliseconds download{};
};

// What a plan carries from one frame to the next.
struct State {
  std::map<std::uint64_t, Blob> kept;  // device bytes, by the resource's fingerprint
  std::set<std::uint64_t> done;        // the fingerprints of the once-steps that have run
  std::optional<ScriptState> script;
};

}  // namespace kiln
