// The Help menu.
#pragma once

#include <QMenu>

namespace kiln::gui {

void addHelpCommands(QMenu& menu, QWidget* window);

}  // namespace kiln::gui
