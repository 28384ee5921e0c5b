// Tells the solver which of a pass's numbers it may change, and what their names say of them.
#pragma once

#include "core/plan/binding/posing.h"

namespace kiln::binding {

// One parameter for each Argument term of the puzzle's model.
void addNumbers(Binder& binder, PassState& pass, Posed& posed);

}  // namespace kiln::binding
