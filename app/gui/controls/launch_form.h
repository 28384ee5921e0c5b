// The global and local sizes of a lone kernel, or of one pass.
#pragma once

#include <QCheckBox>

#include "app/gui/widgets/text_field.h"
#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

class LaunchForm : public QWidget {
public:
  LaunchForm(Workbench& workbench, std::string pass);

private:
  template <class Change>
  void change(const QString& label, const Change& apply);
  void follow();

  Workbench& workbench_;
  std::string pass_;
  TextField *global_, *local_;
  QCheckBox* roundUp_;
};

}  // namespace kiln::gui
