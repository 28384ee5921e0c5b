// The controls that a script has asked for, as the arguments that the Controls panel knows how to show.
#pragma once

#include "core/plan/binding/binding.h"

namespace kiln::gui {

// With the values that `preset` gives them.
std::vector<ArgumentBinding> argumentsOfControls(const std::vector<ScriptControl>& controls, const Preset& preset);

}  // namespace kiln::gui
