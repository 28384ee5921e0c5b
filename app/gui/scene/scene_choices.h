// Chooses the resources that colour a scene and that shape a mesh, at the scene's top.
#pragma once

#include <QCheckBox>

#include "app/gui/widgets/parts.h"
#include "core/base/model/plan.h"

namespace kiln::gui {

class PresetEdits;

class SceneChoices : public QWidget {
public:
  explicit SceneChoices(PresetEdits& edits);

  void follow(const Plan& plan, const std::string& shown);

private:
  struct Choice {
    Dropdown* list;
    std::string View::* member;
    QString without;  // the first entry
    QString opening;  // of the others
  };

  PresetEdits& edits_;
  std::vector<Choice> choices_;
  QCheckBox* wireframe_;
  std::vector<std::string> names_;  // behind the entries
};

}  // namespace kiln::gui
