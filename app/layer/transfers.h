// Puts each read, write, copy, fill and mapping into the trace, with its bytes.
#pragma once

#include "app/layer/layer.h"

namespace kiln::layer {

void hookTransfers(cl_icd_dispatch& own);

}  // namespace kiln::layer
