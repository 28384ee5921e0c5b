// The most arithmetic that a device does in a second, as measured.
#pragma once

#include "core/tools/measure/benchmark.h"

namespace kiln {

// In single precision, counting a multiply-add as two. 0 if it cannot be measured.
double measurePeakFlops(Benchmark& benchmark, const DeviceInfo& device, const Method& method);

}  // namespace kiln
