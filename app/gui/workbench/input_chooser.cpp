#include "app/gui/workbench/input_chooser.h"

#include <QBuffer>
#include <QClipboard>
#include <QDateTime>
#include <QDir>
#include <QGuiApplication>
#include <QImage>
#include <QStandardPaths>
#include <span>

#include "app/gui/document/document.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/arguments.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/files/files.h"
#include "core/base/model/data_path.h"
#include "core/run/live/live_session.h"
#include "core/run/session/archives.h"

namespace kiln::gui {
namespace {

std::string firstInputOf(const Prepared& prepared) {
  return prepared.binding.inputs.empty() ? "" : targetOfResource(prepared, prepared.binding.inputs[0]);
}

// Data need not lie between 0 and 1, as a picture's levels do.
void fitTheViewToNumbers(Preset& preset) { preset.view.autoRange |= !preset.view.range; }

// Returns the new file's path.
std::string storePasted(const QImage& image) {
  constexpr int kQuickCompression = 90;
  const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/pasted");
  const QString name = QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss-zzz") + ".png";
  std::string path = folder.filePath(name).toStdString();
  QBuffer png;
  if (!folder.mkpath(".") || !image.save(&png, "PNG", kQuickCompression))
    throw Error("The pasted picture cannot be written to " + path + ".");
  writeFile(path, png.data().toStdString());
  return path;
}

}  // namespace

InputChooser::InputChooser(const Document& document, const LiveSession& session, PresetEdits& edits, Messages& messages)
    : session_(session), edits_(edits), messages_(messages) {
  // A picture that is still being written was meant for the document before.
  connect(&document, &Document::opened, this, [this] { tasks_.cancel(); });
}

void InputChooser::give(const std::string& path, const std::string& target) {
  if (hasSoundExtension(path))
    return edits_.edit("Choose " + fileNameOf(path), [&](Preset& preset) { preset.sound = path; });
  const bool isWholeArchive = dataKindOf(path) == DataKind::Archive && splitDataPath(path).member.empty();
  if (!isWholeArchive) return giveFile(path, target);
  const auto readShapes = [path, inputs = session_.inputs()](const std::stop_token& stop) {
    Shapes shapes{{path, inputs->info(path, {stop})}};
    for (const std::string& member : shapes.at(path).members)
      shapes.emplace(memberPath(path, member), inputs->info(memberPath(path, member), {stop}));
    return shapes;
  };
  const auto share = [this, path, target](const Shapes& shapes) {
    if (target.empty()) return shareOut(path, shapes);
    chooseArray(path, shapes.at(path).members, target);
  };
  tasks_.post(readShapes, share, [this](const Error& error) { messages_.report(error); });
}

void InputChooser::shareOut(const std::string& archive, const Shapes& shapes) {
  const std::shared_ptr<const Prepared> prepared = session_.prepared();
  if (!prepared || prepared->binding.passes.empty())
    return messages_.report(Error("Open a kernel that builds first: the arrays go to its arguments, by their names."));
  Diagnostics remarks;
  bool isLoneArray = false;
  edits_.editForThisKernel("Choose " + fileNameOf(archive), [&](Preset& preset) {
    const InputLookup lookUp = [&](const std::string& path) { return shapes.at(path); };
    isLoneArray = !handOutArchive(preset, archive, prepared->binding, lookUp, {}, remarks);
    if (isLoneArray) return;
    preset.size.reset();
    fitTheViewToNumbers(preset);
  });
  if (isLoneArray) giveFile(archive, {});
  for (const Diagnostic& remark : remarks) messages_.say(qt(remark.message));
}

void InputChooser::chooseArray(const std::string& archive, const std::vector<std::string>& members,
                               const std::string& target) {
  constexpr std::size_t kMostAnswers = 12;
  const std::string argument = target.substr(target.find(':') + 1);
  if (members.size() == 1) return giveFile(memberPath(archive, members[0]), target);
  if (std::ranges::count(members, argument) > 0) return giveFile(memberPath(archive, argument), target);
  Notice question{"array", Severity::Note, "Which array of " + fileNameOf(archive) + " is for '" + qt(argument) + "'?"};
  for (const std::string& member : std::span(members).first(std::min(members.size(), kMostAnswers)))
    question.answers.push_back({asCaption(qt(member)), [=, this] { giveFile(memberPath(archive, member), target); }});
  messages_.notify(question);
}

void InputChooser::giveFile(const std::string& path, const std::string& target) {
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  const std::string first = prepared ? firstInputOf(*prepared) : "";
  const std::string argument = target.empty() ? first : target;
  if (argument.empty()) {
    return messages_.report(
        Error("This kernel reads no picture. Open a filter from the gallery first, or give the kernel an argument "
              "such as read_only image2d_t src."));
  }
  const bool setsTheSize = argument == first && !path.starts_with(kBuiltInPrefix);
  edits_.edit("Choose " + fileNameOf(path), [&](Preset& preset) {
    set(preset, argument + ".file", {path});
    if (setsTheSize) preset.size.reset();
    if (setsTheSize && holdsNumbers(path)) fitTheViewToNumbers(preset);
  });
}

void InputChooser::ask(QWidget* parent, const std::string& target) {
  const std::string path = askToOpen(parent, "Choose an Input", "pictures", kInputFilter);
  if (!path.empty()) give(path, target);
}

void InputChooser::paste(const std::string& target) {
  const QImage image = QGuiApplication::clipboard()->image();
  if (image.isNull()) return messages_.report(Error("There is no picture on the clipboard."));
  tasks_.post([image](const std::stop_token&) { return storePasted(image); },
              [this, target](const std::string& path) { give(path, target); },
              [this](const Error& error) { messages_.report(error); });
}

}  // namespace kiln::gui
