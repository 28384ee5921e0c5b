// A picture that one pass uses as a buffer and another as an image. It is two resources, twins, and whatever is written
// to one is converted into the other.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

bool needsConversion(const ResourceState& state, const Slot& slot);
std::string twinNameOf(const ResourceState& state);
// Returns `twin`.
ResourceState& joinAsTwins(ResourceState& first, ResourceState& twin);

// Adds to the plan's launches the conversions of what `pass` writes. Returns their steps.
std::vector<Step> addConversionsAfter(const Binder& binder, const PassState& pass, Plan& plan);
// The same for twins that a frame reads before anything is written to them.
std::vector<Step> addOpeningConversions(const Binder& binder, Plan& plan);

}  // namespace kiln::binding
