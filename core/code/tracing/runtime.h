// The OpenCL C that a traced program starts with. core/base/model/traced_program.h describes what it reads and writes.
#pragma once

#include "core/base/model/traced_program.h"

namespace kiln {

// `localRegions` is the most local arrays and arguments that any of its kernels has.
std::string traceRuntimeFor(const TracedProgram& program, TraceAim aim, std::size_t localRegions);

}  // namespace kiln
