// How the window names an argument, and writes its values, in a preset.
#pragma once

#include <string>
#include <vector>

#include "core/run/live/request.h"

namespace kiln::gui {

// The name by which `set` reaches this argument: without its pass if the preset has one control for all that have it.
std::string targetOf(const Preset& preset, const PassBinding& pass, const ArgumentBinding& argument);

// That of the first argument that is bound to `resource`. Empty if none is.
std::string targetOfResource(const Prepared& prepared, const std::string& resource);

// Rounds a dragged value to the argument's step, or else to about a thousandth of `span`.
double onSlider(const ArgumentBinding& argument, double value, double span);
// With commas between, each in the fewest digits that read back as the same number.
std::string textOf(const std::vector<double>& values);

}  // namespace kiln::gui
