// The strip above the picture: which resource is shown, in what form, and at what size.
#pragma once

#include <QSpinBox>
#include <QToolBar>

#include "app/gui/widgets/parts.h"
#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

class ViewBar : public QToolBar {
public:
  explicit ViewBar(Workbench& workbench);

private:
  void follow();
  void setSize(const QString& text);

  Workbench& workbench_;
  Dropdown *resource_, *mode_, *size_;
  QSpinBox* slice_;
  QAction* sliceSlot_;
  QStringList names_;
};

}  // namespace kiln::gui
