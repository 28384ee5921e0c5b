// Finds any command of the menus by its words.
#pragma once

#include <QMenuBar>

namespace kiln::gui {

void searchCommands(QMenuBar& bar);

}  // namespace kiln::gui
