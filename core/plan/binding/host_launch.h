// What the host code of a CUDA file settles. It ranks below all that is said, and its sizes yield to the user's data.
#pragma once

#include "core/plan/binding/binder.h"
#include "core/plan/binding/posing.h"

namespace kiln::binding {

// What a kernel computes through shared memory or its warps depends on its block, so it gets the host's.
void takeHostBlock(Binder& binder, PassState& pass);

// Sizes a __constant__ array, or a buffer in which data decides the places, unless its contents do.
void takeHostCount(ResourceState& state);

// What the values of a __constant__ array leave unfilled is zero. This comes last, since their count may be a size.
void padConstantArrays(const Binder& binder, Plan& plan);

// The bytes of an extern __shared__ array whose count was not said. Its indices are seen to reach `elements`, if not 0.
std::size_t dynamicSharedBytes(Binder& binder, PassState& pass, Slot& slot, std::size_t elements);

// Tells the solver of the host's grid, block, values and sizes.
void addHostLaunch(const Binder& binder, const PassState& pass, Posed& posed);

}  // namespace kiln::binding
