// Computes what a resource starts as: a file's values in the resource's own type, a list of numbers, or a fill.
#pragma once

#include "core/base/model/plan.h"
#include "core/plan/binding/stop_check.h"

namespace kiln {

// For a resource with `values` or a `fill`.
Array computeContents(const Resource& resource, const StopCheck& checkStop = neverStop);

// `file` has the resource's extent, or as many numbers as it. Where precision is lost, `warnings` says so.
Array convertContents(const Resource& resource, const Array& file, Diagnostics& warnings,
                      const StopCheck& checkStop = neverStop);

// What `output.expect` gives, in the shape of its resource.
using InitialContents = std::function<Array(const Resource&)>;
Array computeExpected(const Plan& plan, const Output& output, const InitialContents& initial,
                      const StopCheck& checkStop = neverStop);

// So that two resources with the same `random()` fill differ, and each is the same on every run.
std::uint64_t fillSeedOf(const std::string& name);

}  // namespace kiln
