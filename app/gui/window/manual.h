// The manual's pages, in a window of their own.
#pragma once

#include <QWidget>

namespace kiln::gui {

// `page` is a file of docs/.
void showManual(QWidget* window, const QString& page);

}  // namespace kiln::gui
