// Memory that Kiln fills before each frame, from the sound or the keyboard.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// Gives a resource with such a role its feed, and a length if it has none. Throws if it has contents of its own.
void takeFeed(ResourceState& state);

// Call once the plan knows what it uses.
void warnOfSilence(Binder& binder, const Plan& plan);

}  // namespace kiln::binding
