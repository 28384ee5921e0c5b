// Named sets of the controls' values, kept in the preset.
#pragma once

#include "app/gui/widgets/parts.h"
#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

class SnapshotBar : public QWidget {
public:
  explicit SnapshotBar(Workbench& workbench);

private:
  Assignments presentValues() const;
  void follow();
  void keep();
  void resetAll();

  Workbench& workbench_;
  Dropdown* list_;
  QToolButton* remove_;
};

}  // namespace kiln::gui
