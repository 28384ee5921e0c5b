#include "app/gui/controls/snapshot_bar.h"

#include <QInputDialog>

#include "app/gui/document/document.h"
#include "app/gui/script/script_controls.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/arguments.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

SnapshotBar::SnapshotBar(const Document& document, const LiveSession& session, PresetEdits& edits)
    : document_(document), session_(session), edits_(edits), list_(new Dropdown("Snapshots")) {
  list_->setPlaceholderText("Snapshots");
  remove_ = toolButton("trash", "Delete this snapshot", [this] {
    edits_.edit("Delete a snapshot",
                [&](Preset& preset) { preset.snapshots.erase(list_->currentText().toStdString()); });
  });
  QHBoxLayout* line = row({list_, toolButton("plus", "Keep these values as a snapshot", [this] { keep(); }), remove_,
                           toolButton("reset", "Reset every value", [this] { resetAll(); })},
                          0);
  line->setStretch(0, 1);
  setLayout(line);
  connect(list_, &QComboBox::textActivated, this, [this](const QString& name) {
    edits_.edit("Switch to " + name, [&](Preset& preset) {
      for (const auto& [target, said] : Assignments(preset.snapshots.at(name.toStdString())))
        set(preset, target, {said.text});
    });
  });
  connect(&session, &LiveSession::read, this, &SnapshotBar::follow);
  follow();
}

Assignments SnapshotBar::presentValues() const {
  Assignments values;
  const auto& prepared = session_.prepared();
  if (!prepared) return values;
  for (const PassBinding& pass : prepared->binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      if (argument.kind != ArgumentKind::Value || argument.role != Role::Control || !argument.problem.empty()) continue;
      const std::optional<SettingText>& said = argument.settings.value;
      values[targetOf(prepared->request.preset, pass, argument)] = {said ? said->text : textOf(argument.values)};
    }
  }
  for (const ArgumentBinding& control :
       argumentsOfControls(session_.player().frame().requests.controls, document_.preset()))
    values[control.name] = {control.settings.value ? control.settings.value->text : textOf(control.values)};
  return values;
}

// The list names the snapshot that the values match, if any.
void SnapshotBar::follow() {
  const Assignments values = presentValues();
  QStringList names;
  int current = -1;
  for (const auto& [name, snapshot] : document_.preset().snapshots) {
    const bool matches = std::ranges::all_of(snapshot, [&](const auto& entry) {
      return values.contains(entry.first) && values.at(entry.first) == entry.second;
    });
    const bool preferred = current < 0 || qt(name) == list_->currentText();
    if (matches && preferred) current = static_cast<int>(names.size());
    names << qt(name);
  }
  list_->setItems(names, current);
  list_->setEnabled(!names.empty());
  remove_->setEnabled(current >= 0);
}

void SnapshotBar::keep() {
  const QString name = QInputDialog::getText(this, "Keep a Snapshot", "Name:", QLineEdit::Normal,
                                             QString("Snapshot %1").arg(list_->count() + 1))
                           .trimmed();
  if (!name.isEmpty())
    edits_.edit("Keep a snapshot", [&](Preset& preset) { preset.snapshots[name.toStdString()] = presentValues(); });
}

// Back to what the preset's file says, or else the kernel's comment or Kiln's guess.
void SnapshotBar::resetAll() {
  const Preset saved = document_.work().savedPreset;
  edits_.edit("Reset every value", [&](Preset& preset) {
    for (const auto& entry : presentValues()) {
      const std::string& target = entry.first;
      unset(preset, target);
      if (saved.args.contains(target)) set(preset, target, saved.args.at(target));
      forEachPass(saved.passes, [&](const Pass& pass) {
        for (const auto& [path, said] : pass.args) {
          if (pass.label() + ":" + path == target) set(preset, target, said);
        }
      });
    }
  });
}

}  // namespace kiln::gui
