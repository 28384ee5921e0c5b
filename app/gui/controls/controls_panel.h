// The Controls panel: the kernel, its arguments, its launch and its build settings.
#pragma once

#include <QScrollArea>

#include "app/gui/controls/argument_row.h"
#include "core/run/live/request.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class InputChooser;
class KernelChooser;
class LiveWork;
class PresetEdits;

class ControlsPanel : public QScrollArea {
public:
  ControlsPanel(const Document& document, const LiveSession& session, const LiveWork& live, PresetEdits& edits,
                InputChooser& inputs);
  QSize sizeHint() const override { return {290, 400}; }

private:
  struct Group {
    std::string pass;  // empty for the script's controls
    std::vector<BoundRow> rows;
  };

  void follow(const Prepared& prepared);
  void addGroup(QVBoxLayout& lines, const Group& group, bool pipeline);
  void rebuild(const std::vector<Group>& groups, bool pipeline);

  const LiveSession& session_;
  const LiveWork& live_;
  PresetEdits& edits_;
  InputChooser& inputs_;
  Label* about_;
  KernelChooser* kernels_;
  QVBoxLayout* lines_;
  QWidget* arguments_;
  std::vector<ArgumentRow*> rows_;
  std::vector<ScriptControl> scriptControls_;
  std::string form_;  // of all the rows: while it stays the same, they are updated in place
  std::set<QString> unfolded_;
};

}  // namespace kiln::gui
