// Writes the host script that does what a preset's passes do.
#pragma once

#include "core/plan/binding/binding.h"

namespace kiln {

// Passes that share a name are given names of their own, and what the script could not keep otherwise gets `keep`.
// `preset` has passes, and `plan` is its plan. Throws for a repeat that has no counterpart in Lua.
std::string scriptOfPipeline(Preset& preset, const Plan& plan);

}  // namespace kiln
