// Gives the window its Compare, Versions and Tuner panels, their commands, and the dialog for drivers.
#pragma once

#include "app/gui/viewer/viewer.h"
#include "app/gui/window/shell.h"

namespace kiln::gui {

void addMeasuring(Workbench& workbench, Shell& shell, Viewer& viewer);

}  // namespace kiln::gui
