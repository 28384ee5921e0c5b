// A work-group's local memory at a barrier, as a table or as a picture.
#pragma once

#include <QStackedWidget>

#include "app/gui/data/array_table.h"
#include "app/gui/viewer/canvas.h"
#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "core/tools/stepping/moment.h"

namespace kiln::gui {

class LocalMemoryView : public QWidget {
public:
  LocalMemoryView();
  void setContents(std::vector<LocalContents> contents);

private:
  void showChosen();

  std::vector<LocalContents> contents_;
  Label* caption_;
  Dropdown *variable_, *form_;
  QStackedWidget* pages_;
  ArrayTable* table_;
  Canvas* picture_;
};

}  // namespace kiln::gui
