// Ways to use an input that do fit it, but that an author would seldom mean. They decide between launches that fit.
#pragma once

#include "core/plan/solving/footprint.h"

namespace kiln::solving {

// On the scale of misfit.h.
double oddnessOfUse(const Buffer& buffer, const Arrangement& laid, const Footprint& footprint, bool isFirstChoice);

}  // namespace kiln::solving
