// How the window's changes to arguments are put into a preset.
#pragma once

#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

// The name by which `set` reaches this argument: without its pass if the preset has one control for all that have it.
std::string targetOf(const Preset& preset, const PassBinding& pass, const ArgumentBinding& argument);

// Rounds a dragged value to the argument's step, or else to about a thousandth of `span`.
double onSlider(const ArgumentBinding& argument, double value, double span);
std::string textOf(const std::vector<double>& values);

// Gives `path` to an argument, or with no `target` to the first input. A user's own picture also sets the size.
void giveInput(Workbench& workbench, const std::string& path, std::string target = {});
// The same for the picture on the clipboard, which becomes a file so that a preset can name it.
void pasteInput(Workbench& workbench, const std::string& target = {});
void askForInput(Workbench& workbench, QWidget* parent, const std::string& target = {});

}  // namespace kiln::gui
