// What the live loop asks of a worker, and what comes back, as plain values.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <variant>

#include "core/base/model/error.h"
#include "core/run/live/request.h"

namespace kiln {

using Seconds = std::chrono::duration<double>;
// The loop's decisions never read a clock: they are told the time.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Milliseconds>;

using WorkerId = std::size_t;
enum class JobId : std::uint64_t {};

// What to do with a plan. The steps happen in the order of the fields.
struct FrameRequest {
  std::shared_ptr<const Runnable> source;  // loaded only if it is to run
  std::optional<State> restore;
  bool save = false;
  bool run = false;
  FrameInputs inputs;
  std::string name;
  bool followsScript = false;  // a resource that the script shows is taken in place of `name`
  View view;
  bool showLast = false;  // send the picture of the frame before, while this one runs
  bool show = false;
  bool read = false;
  bool thumbnails = false;
  Lattice lattice;  // for a sketch, which is always run and shown, and nothing else
};

struct FrameResult {
  std::optional<State> state;
  Frame frame;
  std::optional<RawValues> values;
  std::map<std::string, Picture> thumbnails;  // by resource
  Lattice lattice;
};

struct BuildRequest {
  std::vector<Program> programs;
  ProgramKeys keys;
};

// Jobs that nobody waits for.
enum class Chore {
  Warm,    // pays for what a driver loads on its first build and launch
  Unload,  // gives the device's memory back, and keeps the programs
  Close,   // ends the process; the next job starts another
};

using WorkerJob = std::variant<Chore, BuildRequest, FrameRequest>;
using JobOutcome = std::variant<std::monostate, std::vector<BuildResult>, FrameResult, Error>;

struct JobEnd {
  WorkerId worker = 0;
  JobId job{};
  JobOutcome outcome;
  Printed printed;
  Milliseconds took{};
};

// The answer to FrameRequest::showLast, which comes before the job ends.
struct LastPicture {
  JobId job{};
  Shown shown;
};

// After these faults a worker has lost its programs and its memory.
inline bool costsTheProcess(const Error& error) {
  return error.fault() != Fault::Launch && error.fault() != Fault::Input &&
         error.code() != DiagnosticCode::ScriptFailed;
}

}  // namespace kiln
