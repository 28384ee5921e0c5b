// A plan whose programs check every access, and where each of its launches keeps what it records.
#pragma once

#include "core/base/model/guarded_program.h"
#include "core/base/model/plan.h"
#include "core/run/session/engine.h"

namespace kiln {

// A buffer's part of a launch's map.
struct MappedBuffer {
  GuardedArgument argument;
  std::size_t bytes = 0;
  std::size_t firstCell = 0;
};

struct GuardedLaunch {
  int launch = 0;
  GuardedKernel kernel;
  std::vector<MappedBuffer> buffers;
  // The names of its resources. They are kept, so they gather what all frames and repetitions record.
  std::string record;
  std::string marks;
  std::string cells;
};

struct GuardedPlan {
  Plan plan;
  GuardAim aim = GuardAim::Faults;
  std::vector<GuardedProgram> programs;  // as in `plan`, without their text
  std::vector<GuardedLaunch> launches;   // all but the bypassed ones
};

// What GuardAim::Writer looks for.
struct WrittenPlace {
  int launch = 0;
  std::size_t argument = 0;
  std::size_t place = 0;  // a byte of a buffer, or a pixel of an image, counted row by row
};

// Builds the copies too. Throws an Error that says why, if a program cannot be guarded.
GuardedPlan guardPlan(const Plan& plan, GuardAim aim, Engine& engine, const Deadline& deadline,
                      const WrittenPlace& written = {});

}  // namespace kiln
