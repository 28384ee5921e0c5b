// Finds the kernel of each pass, and gathers what was guessed and said of its arguments.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// Adds the passes in order, without their groups. Throws for a kernel that is not there.
void addPasses(Binder& binder, const std::vector<Pass>& passes);

// A pass that is never launched, and that nothing reports.
PassState& addStandIn(Binder& binder, Kernel kernel);

}  // namespace kiln::binding
