// How an argument takes an input file whose own shape does not say: raw bytes, padded vectors, and vertices.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// Looks up the file of `state`, and sets `state.input` as its first argument sees it. Throws if it cannot be read, or
// does not hold whole elements.
void takeFile(Binder& binder, ResourceState& state);

// Once its size and format are settled. Throws for numbers that could be made to fit only by changing them.
void checkFileFits(Binder& binder, const ResourceState& state);

}  // namespace kiln::binding
