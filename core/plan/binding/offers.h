// Likely answers to what Kiln has to ask.
#pragma once

#include "core/plan/binding/deriving.h"

namespace kiln::binding {

// The likeliest first.
std::vector<Reading> offersFor(const Slot& slot, const Derivation& found);

}  // namespace kiln::binding
