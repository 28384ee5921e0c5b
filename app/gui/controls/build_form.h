// The defines, include folders and build options, with a field for each define that the code lacks.
#pragma once

#include <QFormLayout>

#include "app/gui/widgets/text_field.h"
#include "core/base/model/preset.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class PresetEdits;

class BuildForm : public QWidget {
  Q_OBJECT
public:
  BuildForm(const LiveSession& session, PresetEdits& edits);

Q_SIGNALS:
  // The build fails for want of something that can be filled in here.
  void wantsAttention();

private:
  void follow();
  void setDefine(const std::string& name, const std::string& value);
  void addIncludeFolder();

  const LiveSession& session_;
  PresetEdits& edits_;
  QFormLayout* form_;
  std::map<std::string, TextField*> defines_;
  Defines tuned_;  // as last shown
  TextField *includes_, *options_;
};

}  // namespace kiln::gui
