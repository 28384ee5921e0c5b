#include "app/gui/controls/build_form.h"

#include <QFileDialog>

#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/files/files.h"
#include "core/base/model/text.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

BuildForm::BuildForm(const LiveSession& session, PresetEdits& edits)
    : session_(session), edits_(edits), form_(new QFormLayout(this)) {
  auto* adding = new TextField("New define", "NAME=VALUE", [this](const std::string& text) {
    if (!text.empty()) edits_.edit("Add a define", [&](Preset& preset) { addDefine(preset.defines, text); });
  });
  connect(adding, &QLineEdit::editingFinished, adding, &QLineEdit::clear);
  includes_ = new TextField("Include folders", "Folders, with ; between", [this](const std::string& text) {
    edits_.edit("Change the include folders", [&](Preset& preset) {
      preset.includes.clear();
      for (const QString& folder : qt(text).split(';', Qt::SkipEmptyParts))
        preset.includes.push_back(besideFile(sourcesOf(preset)[0].path, folder.trimmed().toStdString()));
    });
  });
  options_ = new TextField("Build options", "-cl-fast-relaxed-math", [this](const std::string& text) {
    edits_.edit("Change the build options", [&](Preset& preset) { preset.options = text; });
  });
  form_->setContentsMargins({});
  form_->setVerticalSpacing(3);
  form_->addRow("Define", adding);
  form_->addRow("Includes",
                row({includes_, toolButton("plus", "Add an include folder", [this] { addIncludeFolder(); })}, 0));
  form_->addRow("Options", options_);
  connect(&session, &LiveSession::read, this, &BuildForm::follow);
}

void BuildForm::addIncludeFolder() {
  const std::string folder = QFileDialog::getExistingDirectory(window(), "Add an Include Folder").toStdString();
  if (!folder.empty()) edits_.edit("Add an include folder", [&](Preset& preset) { preset.includes.push_back(folder); });
}

void BuildForm::setDefine(const std::string& name, const std::string& value) {
  edits_.edit("Define " + qt(name), [&](Preset& preset) {
    preset.defines.erase(name);
    if (!value.empty()) preset.defines[name] = value;
    for (auto& [device, tuning] : preset.devices) tuning.defines.erase(name);
  });
}

void BuildForm::follow() {
  const Prepared& prepared = *session_.prepared();
  const Preset& preset = edits_.preset();
  includes_->follow(qt(joined(preset.includes, "; ")));
  options_->follow(qt(preset.options));
  if (!prepared.judged) return;
  const auto tuning = preset.devices.find(prepared.request.device.name);
  const Defines tuned = tuning != preset.devices.end() ? tuning->second.defines : Defines();
  Defines running = tuned;
  running.insert(preset.defines.begin(), preset.defines.end());
  Defines shown = running;
  for (const Unit& unit : prepared.code.units) {
    for (const std::string& name : unit.analysis.missingDefines) {
      if (!prepared.code.built) shown.try_emplace(name);
    }
  }
  std::erase_if(defines_, [&](const auto& entry) {
    const bool gone = !shown.contains(entry.first);
    if (gone) form_->removeRow(entry.second);
    return gone;
  });
  for (const auto& [name, value] : shown) {
    TextField*& field = defines_[name];
    if (field == nullptr) {
      field = new TextField("Define " + qt(name), "Its value",
                            [this, key = name](const std::string& text) { setDefine(key, text); });
      field->setToolTip("Empty it to remove the define");
      const auto place = std::distance(defines_.begin(), defines_.find(name));
      form_->insertRow(static_cast<int>(place), new Label(qt(name)), field);
    }
    field->follow(qt(value));
    field->setWanted(!running.contains(name));
    static_cast<QLabel*>(form_->labelForField(field))->setText(qt(name) + (tuned.contains(name) ? " (tuned)" : ""));
  }
  const bool lacksHeader = !prepared.code.built && !prepared.code.missing.empty();
  includes_->setWanted(lacksHeader);
  const bool isNewlyTuned = !tuned.empty() && tuned != tuned_;
  tuned_ = tuned;
  if (lacksHeader || shown.size() > running.size() || isNewlyTuned) Q_EMIT wantsAttention();
}

}  // namespace kiln::gui
