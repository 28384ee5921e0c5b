// What a compiler made of a plan's kernels, and what the driver says that they take.
#pragma once

#include <optional>

#include "core/run/session/engine.h"

namespace kiln {

// Of one work-item, as NVIDIA's assembler reports it.
struct Registers {
  std::size_t used = 0;
  std::size_t spillStoreBytes = 0;
  std::size_t spillLoadBytes = 0;
  bool operator==(const Registers&) const = default;
};

struct Footprint {
  std::string pass;
  DriverKernel kernel;  // its local memory includes the pass's `local` arguments
  std::optional<Registers> registers;
};

enum class CodeForm { Ptx, ClangIr };

struct Generated {
  CodeForm form = CodeForm::ClangIr;
  std::string code;
  std::vector<Footprint> footprints;  // one for each launch of a kernel
};

bool givesPtx(const DeviceInfo& device);

Generated generate(const Plan& plan, Engine& engine, const Deadline& deadline);

// From a log of a build with -cl-nv-verbose.
std::optional<Registers> registersIn(const std::string& log, const std::string& kernel);

// Says whose code it is.
std::string describe(CodeForm form);

}  // namespace kiln
