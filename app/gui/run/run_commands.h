// The Run menu: building, playing, stopping and their settings.
#pragma once

#include <QMenu>
#include <QToolBar>

#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

void addRunCommands(Workbench& workbench, QMenu& menu, QToolBar& toolBar);

}  // namespace kiln::gui
