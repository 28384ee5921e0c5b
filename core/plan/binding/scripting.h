// What a host script changes about binding, and what the plan carries for it.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// Each of these does nothing for a preset with no script.

// Such an argument needs no guess, and its default says nothing about the launch.
void markScriptedArguments(Binder& binder, PassState& pass);
// Gives a type to each resource that is declared and that only the script uses. The passes are connected already.
void addScriptsOwnResources(Binder& binder);
// What is said of the names that `control` may ask for. Those settings are then no strays.
std::map<std::string, GivenControl> takeControls(Binder& binder);
// Before `completeSchedule`.
void addScript(Binder& binder, Plan& plan, std::map<std::string, GivenControl> controls);

}  // namespace kiln::binding
