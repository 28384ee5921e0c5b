#include "app/gui/scene/scene_choices.h"

#include <QAbstractItemView>

#include "app/gui/widgets/words.h"
#include "app/gui/workbench/preset_edits.h"

namespace kiln::gui {

SceneChoices::SceneChoices(PresetEdits& edits)
    : edits_(edits),
      choices_{{new Dropdown("Point colours", 10), &View::colors, "By height", "Colour: "},
               {new Dropdown("Mesh triangles", 10), &View::indices, "Grid", "Faces: "},
               {new Dropdown("Mesh normals", 10), &View::normals, "Own normals", "Normals: "}},
      wireframe_(new QCheckBox("Wireframe")) {
  setCursor(Qt::ArrowCursor);
  setLayout(row({}, 3));
  for (const Choice& choice : choices_) {
    choice.list->setToolTip(choice.list->objectName());
    layout()->addWidget(choice.list);
    connect(choice.list, &QComboBox::activated, this, [this, member = choice.member](int index) {
      edits_.changeView([&](View& view) { view.*member = names_.at(index); });
    });
  }
  wireframe_->setObjectName("Wireframe");
  // The scene is dark in both themes.
  wireframe_->setStyleSheet("color: #c8ccd8");
  layout()->addWidget(wireframe_);
  connect(wireframe_, &QCheckBox::clicked, this,
          [this](bool on) { edits_.changeView([&](View& view) { view.wireframe = on; }); });
}

void SceneChoices::follow(const Plan& plan, const std::string& shown) {
  if (std::ranges::any_of(choices_, [](const Choice& choice) { return choice.list->view()->isVisible(); })) return;
  const View& view = edits_.preset().view;
  names_ = {""};
  for (const Resource& resource : plan.resources) {
    if (resource.name != shown) names_.push_back(resource.name);
  }
  for (const Choice& choice : choices_) {
    QStringList items;
    for (const std::string& name : names_) items << (name.empty() ? choice.without : choice.opening + qt(name));
    const auto chosen = std::ranges::find(names_, view.*choice.member);
    choice.list->setItems(items, chosen == names_.end() ? 0 : static_cast<int>(chosen - names_.begin()));
    const bool applies =
        view.mode == ViewMode::Mesh || (view.mode == ViewMode::Points && choice.member == &View::colors);
    choice.list->setVisible(applies && items.size() > 1);
  }
  wireframe_->setVisible(view.mode == ViewMode::Mesh);
  wireframe_->setChecked(view.wireframe);
}

}  // namespace kiln::gui
