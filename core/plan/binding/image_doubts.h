// Warnings for a kernel that has only images. Their accesses are not in the index model, so no fit can confirm a guess.
#pragma once

#include "core/plan/binding/guesswork.h"

namespace kiln::binding {

Diagnostics doubtsAboutImages(const PassState& pass);

}  // namespace kiln::binding
