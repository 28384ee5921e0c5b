// Knows which handles are buffers, images and samplers, since a kernel's arguments are only bytes.
#pragma once

#include "app/layer/layer.h"

namespace kiln::layer {

// Its bytes, if `handle` is a memory object.
std::optional<std::size_t> sizeOfMemory(cl_mem handle);
std::optional<journal::Sampler> samplerAt(cl_sampler handle);

void hookMemories(cl_icd_dispatch& own);

}  // namespace kiln::layer
