#include "app/gui/pipeline/pass_form.h"

#include <QPushButton>

#include "app/gui/controls/launch_form.h"
#include "app/gui/document/document.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "core/code/preset/preset_file.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

PassForm::PassForm(const Document& document, const LiveSession& session, PresetEdits& edits, Rewirer& rewirer,
                   Preset preset, int place)
    : session_(session), edits_(edits), rewirer_(rewirer), place_(place), form_(new QFormLayout(this)) {
  const Pass& pass = passAt(preset, place);
  form_->setContentsMargins(8, 4, 8, 4);
  form_->setVerticalSpacing(3);
  auto* name = new TextField("Pass name", {}, [this](const std::string& text) {
    rewirer_.edit("Rename a pass", [&](Preset& edited) { renamePass(edited, place_, text); });
  });
  name->follow(qt(pass.label()));
  auto* repeat = new TextField("Repeat", "1", [this](const std::string& text) {
    change("Repeat a pass", [&](Pass& edited) { edited.repeat = text; });
  });
  repeat->follow(qt(pass.repeat));
  form_->addRow("Name", name);
  form_->addRow("Repeat", repeat);
  addSwitch("Run once", "On the first frame, after a restart, and when its values change", pass.once, &Pass::once);
  // Groups have places, but the binding lists only the passes that run a kernel.
  int index = 0;
  for (int earlier = 0; earlier < place; ++earlier) {
    if (passAt(preset, earlier).passes.empty()) ++index;
  }
  if (pass.passes.empty()) addKernelFields(pass, index);

  auto* source =
      new QPushButton(pass.source.empty() ? "Choose a file…" : asCaption(document.titleOf(pass.source.path)));
  source->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  source->setToolTip("A source file of its own, in place of the preset's");
  connect(source, &QPushButton::clicked, source, [&rewirer, place, source] {
    const std::string path =
        askToOpen(source, "Choose the Pass's Source", "code", "Kernels (*.cl *.cu *.cuh *.hip);;All files (*)");
    if (!path.empty())
      rewirer.edit("Change a pass's source",
                   [&](Preset& edited) { passAt(edited, place).source = loadPreset(path).source; });
  });
  form_->addRow("Source", source);
}

void PassForm::change(const QString& label, const std::function<void(Pass&)>& apply) const {
  rewirer_.edit(label, [&](Preset& preset) { apply(passAt(preset, place_)); });
}

void PassForm::addSwitch(const QString& text, const QString& tip, bool on, bool Pass::* member) {
  auto* box = new QCheckBox(text);
  box->setObjectName(text);
  box->setToolTip(tip);
  box->setChecked(on);
  connect(box, &QCheckBox::clicked, this,
          [=, this](bool checked) { change(text, [&](Pass& pass) { pass.*member = checked; }); });
  form_->addRow(box);
}

void PassForm::addKernelFields(const Pass& pass, int index) {
  const Prepared& prepared = *session_.prepared();
  auto* kernel = new TextField("Pass kernel", {}, [this](const std::string& text) {
    if (!text.empty()) change("Change a pass's kernel", [&](Pass& edited) { edited.kernel = text; });
  });
  kernel->follow(qt(pass.kernel));
  form_->addRow("Kernel", kernel);
  if (index < static_cast<int>(prepared.binding.passes.size())) {
    for (const ArgumentBinding& argument : prepared.binding.passes[index].arguments) {
      if (argument.resource.empty()) continue;
      auto* field = new TextField("Resource of " + qt(argument.name), {},
                                  [this, port = Port{index, argument.name}](const std::string& text) {
                                    if (text.empty()) return rewirer_.disconnect(port);
                                    rewirer_.nameResource(port, text);
                                  });
      field->setToolTip("Arguments that name the same resource are connected");
      field->follow(qt(argument.resource));
      form_->addRow(new Label(qt(argument.name) + (argument.role == Role::Output ? " →" : " ←")), field);
    }
  }
  addSwitch("Overwrites its output", "It writes every element, so the old contents need no copying", pass.overwrite,
            &Pass::overwrite);
  form_->addRow(new LaunchForm(session_, edits_, pass.label()));
}

}  // namespace kiln::gui
