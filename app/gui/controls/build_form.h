// The defines, include folders and build options, with a field for each define that the code lacks.
#pragma once

#include <QFormLayout>

#include "app/gui/widgets/text_field.h"
#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

class BuildForm : public QWidget {
  Q_OBJECT
public:
  explicit BuildForm(Workbench& workbench);

Q_SIGNALS:
  // The build fails for want of something that can be filled in here.
  void wantsAttention();

private:
  void follow();
  void setDefine(const std::string& name, const std::string& value);
  void addIncludeFolder();

  Workbench& workbench_;
  QFormLayout* form_;
  std::map<std::string, TextField*> defines_;
  TextField *includes_, *options_;
};

}  // namespace kiln::gui
