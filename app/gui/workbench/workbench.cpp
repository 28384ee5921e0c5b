#include "app/gui/workbench/workbench.h"

#include <QSettings>

#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

// Its sources and headers, headers that are still missing, and inputs.
std::set<std::string> filesUsedBy(const Prepared& prepared) {
  std::set<std::string> files = prepared.code.files;
  files.insert(prepared.code.missing.begin(), prepared.code.missing.end());
  for (const PassBinding& pass : prepared.binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      const std::optional<SettingText>& file = argument.settings.file;
      if (file && !file->text.starts_with(kBuiltInPrefix)) files.insert(file->text);
    }
  }
  const std::string& sound = prepared.request.preset.sound;
  if (!sound.empty() && !sound.starts_with(kBuiltInPrefix)) files.insert(sound);
  return files;
}

}  // namespace

Workbench::Workbench()
    : drafts_([this](const Error& error) {
        messages_.notify({"draft", Severity::Warning, "Unsaved edits are not being kept safe. " + qt(error.what())});
      }) {
  connect(&session_, &LiveSession::read, this,
          [this](const Prepared& prepared) { diskWatch_.setOthers(filesUsedBy(prepared)); });
  connect(&diskWatch_, &DiskWatch::otherChanged, &live_, &LiveWork::readFilesAgain);
  connect(&diskWatch_, &DiskWatch::failed, &messages_, &Messages::report);
  connect(&devices_, &Devices::searching, this, [this] { messages_.withdraw("devices"); });
  connect(&devices_, &Devices::warned, this, &Workbench::tellOfDevices);
}

void Workbench::tellOfDevices(const Diagnostic& problem) {
  const Notice::Answer askDoctor{"Check the drivers", [this] { devices_.askForDoctor(); }};
  Notice::Answer other{"Search again", [this] { devices_.search(); }};
  // A note is about a GPU with no driver, which someone may well choose to live with.
  if (problem.severity == Severity::Note) {
    if (QSettings().value("quietAboutGpu").toBool()) return;
    other = {"Do not tell me again", [] { QSettings().setValue("quietAboutGpu", true); }};
  }
  messages_.notify({"devices", problem.severity, qt(problem.message), {askDoctor, other}});
}

}  // namespace kiln::gui
