// The global and local sizes of a lone kernel, or of one pass.
#pragma once

#include <QCheckBox>

#include "app/gui/widgets/text_field.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class PresetEdits;

class LaunchForm : public QWidget {
public:
  LaunchForm(const LiveSession& session, PresetEdits& edits, std::string pass);

private:
  template <class Change>
  void change(const QString& label, const Change& apply);
  void follow();

  const LiveSession& session_;
  PresetEdits& edits_;
  std::string pass_;
  TextField *global_, *local_, *offset_;
  QCheckBox* roundUp_;
};

}  // namespace kiln::gui
