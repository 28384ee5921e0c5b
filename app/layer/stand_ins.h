// Builds the kernels that Kiln sends in place of the program's own, with the program's own options.
#pragma once

#include "app/layer/kernels.h"

namespace kiln::layer {

struct StandIn {
  StandIn(journal::Replacement replacement, journal::ProgramSource source, cl_program program)
      : replacement(std::move(replacement)), source(std::move(source)), program(program) {}
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { driver().clReleaseProgram(program); }

  journal::Replacement replacement;
  journal::ProgramSource source;
  cl_program program;
};

// The last replacement of this kernel that built and had its signature; null if there is none.
std::shared_ptr<const StandIn> standInFor(cl_kernel kernel, const KernelFacts& facts, cl_device_id device);

}  // namespace kiln::layer
