// The one device that these tests open in their own process.
#pragma once

#include <cstdlib>

#include "core/run/runtime/devices.h"

namespace kiln {

// The other drivers stay unloaded: Mesa's leak as they start, which a sanitized build would count.
inline cl::Device poclDevice() {
  setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
  return allDevices().at(0);
}

}  // namespace kiln
