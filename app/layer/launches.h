// Traces each launch, captures those that Kiln has asked for, and runs a replacement where there is one.
#pragma once

#include "app/layer/layer.h"

namespace kiln::layer {

void hookLaunches(cl_icd_dispatch& own);

}  // namespace kiln::layer
