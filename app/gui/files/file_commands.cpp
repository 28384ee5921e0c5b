#include "app/gui/files/file_commands.h"

#include <QDir>
#include <QMessageBox>
#include <QSettings>

#include "app/gui/document/saving.h"
#include "app/gui/gallery/catalogue.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"

#include "app/gui/document/disk_watch.h"
#include "app/gui/document/document.h"
#include "app/gui/document/drafts.h"
#include "app/gui/workbench/input_chooser.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/messages.h"
#include "core/base/files/files.h"

namespace kiln::gui {
namespace {

constexpr const char* kRecent = "recent";
constexpr const char* kLastWork = "lastWork";

bool isCode(const std::string& path) {
  return QStringList{".kiln", ".cl",  ".cu", ".cuh", ".hip", ".ocl", ".clc", ".opencl", ".c",
                     ".h",    ".txt", ".cc", ".cpp", ".cxx", ".hpp", ".inc", ".py"}
      .contains(qt(extensionOf(path)));
}

QString clashTopicOf(const std::string& path) { return "clash " + qt(path); }

Work blankWork() { return untitledWork(readFile(":/kiln/new.cl")); }

}  // namespace

FileCommands::FileCommands(Document& document, Drafts& drafts, DiskWatch& diskWatch, LiveWork& live,
                           InputChooser& inputs, Messages& messages, QWidget* window)
    : QObject(window),
      document_(document),
      drafts_(drafts),
      diskWatch_(diskWatch),
      live_(live),
      inputs_(inputs),
      messages_(messages),
      window_(window) {
  connect(&diskWatch, &DiskWatch::clashed, this, &FileCommands::askAboutClashes);
  connect(&diskWatch, &DiskWatch::settled, this,
          [this](const std::string& path) { messages_.withdraw(clashTopicOf(path)); });
}

void FileCommands::start(const std::string& path) {
  std::optional<Work> left = drafts_.recover(path);
  if (left) document_.open(std::move(*left));
  // A file that is asked for by name runs at once, unless it has edits to give back.
  const bool givesBack = left && (path.empty() || document_.modified());
  if (givesBack) {
    live_.halt();
    messages_.notify({"recovered",
                      Severity::Warning,
                      "Kiln did not close properly. Your work is back, and paused in case its kernel was the cause.",
                      {{"Run it", [this] { live_.run(); }}}});
    return;
  }
  if (path.empty() && reopenLastWork()) return;
  try {
    load(path.empty() ? dataFolder() + "/kernels/generators/ember.kiln" : path);
  } catch (const Error& error) {
    document_.open(blankWork());
    messages_.report(error);
  }
}

bool FileCommands::reopenLastWork() {
  const QString last = QSettings().value(kLastWork).toString();
  if (last.isEmpty()) return false;
  try {
    load(last.toStdString());
    return true;
  } catch (const Error& error) {
    messages_.say("The last work is not opened. " + qt(error.what()));
    return false;
  }
}

void FileCommands::load(const std::string& path) {
  document_.open(loadWork(path));
  remember(path);
}

void FileCommands::open(const std::string& path) {
  if (!isCode(path)) return inputs_.give(path);
  if (mayClose()) messages_.attempt([&] { load(path); });
}

void FileCommands::remember(const std::string& path) {
  constexpr int kMost = 12;
  QSettings().setValue(kLastWork, qt(absolutePath(path)));
  if (isShipped(path)) return;
  QStringList recent = QSettings().value(kRecent).toStringList();
  recent.prepend(qt(absolutePath(path)));
  recent.removeDuplicates();
  QSettings().setValue(kRecent, recent.mid(0, kMost));
}

void FileCommands::listRecent(QMenu& menu) {
  menu.clear();
  for (const QString& path : QSettings().value(kRecent).toStringList())
    menu.addAction(asCaption(QFileInfo(path).fileName() + "    " + QFileInfo(path).path()), this,
                   [this, path] { open(path.toStdString()); });
  if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
}

void FileCommands::askAboutClashes() {
  for (const std::string& path : diskWatch_.clashes()) {
    const QString question =
        fileNameOf(path) + " was changed by another program, and differs from what is open here. Which do you want?";
    const auto loadTheirs = [this, path] { messages_.attempt([&] { diskWatch_.reload(path); }); };
    const auto keepMine = [this, path] { messages_.attempt([&] { diskWatch_.keepMine(path); }); };
    messages_.notify(
        {clashTopicOf(path), Severity::Warning, question, {{"&Load theirs", loadTheirs}, {"&Keep mine", keepMine}}});
  }
}

// False, after a notice, if nothing was saved.
bool FileCommands::saveWith(const std::function<Work(Work)>& write) {
  // Changes that clash with nothing come in first, even those that no watch has heard of.
  diskWatch_.lookNow();
  return messages_.attempt([&] {
    try {
      document_.update(write(live_.workToSave()));
    } catch (const FileChanged&) {
      diskWatch_.lookNow();
      askAboutClashes();
      throw Error("Nothing was saved: first choose between your edits and the other program's.");
    }
    messages_.withdraw("error");
    QString status = "Saved " + document_.title() + ".";
    if (hasUnsavedSettings(document_.work())) {
      status += " Values and inputs are kept only in a preset: use File > Save as Preset.";
    }
    messages_.say(status);
  });
}

bool FileCommands::save() { return canSaveInPlace(document_.work()) ? saveWith(saveInPlace) : saveAs(false); }

bool FileCommands::saveAs(bool presetOnly) {
  const QString embedded = "Preset with the code inside it (*.kiln)";
  const QString linked = "Preset linked to a source file (*.kiln)";
  const bool cuda = sourcesOf(document_.preset())[0].language == Language::Cuda;
  const bool ownSource = !document_.preset().source.code && !isShipped(document_.preset().source.path);
  QStringList filters = ownSource ? QStringList{linked, embedded} : QStringList{embedded, linked};
  const bool isSourceFile = !document_.path().empty() && !document_.isPreset();
  if (!presetOnly) filters.insert(isSourceFile ? 0 : 2, cuda ? "Source only (*.cu)" : "Source only (*.cl)");
  QString filter;
  QString name = QFileInfo(document_.title()).completeBaseName();
  const bool hasNoHome = document_.path().empty() || isShipped(document_.path());
  if (hasNoHome && QDir().mkpath(ownPresetFolder())) name = QDir(ownPresetFolder()).filePath(name);
  const std::string path = askToSave(window_, "Save As", "code", name, filters, &filter);
  if (path.empty()) return false;
  auto write = saveAsSource;
  if (extensionOf(path) == ".kiln") write = filter == embedded ? saveAsEmbedded : saveAsLinked;
  const bool saved = saveWith([&](Work work) { return write(std::move(work), path, document_.filesRead()); });
  if (saved) remember(path);
  if (saved && extensionOf(path) == ".kiln") listAmongOwnPresets(qt(absolutePath(path)));
  return saved;
}

bool FileCommands::mayClose() {
  // A save may leave something over, as a source file does the values. That is asked about in turn.
  while (hasUnsavedWork(document_.work())) {
    const bool isSourceFile = !document_.isPreset() && !document_.path().empty();
    const bool needsPreset = isSourceFile && hasUnsavedSettings(document_.work());
    QMessageBox box(QMessageBox::Question, "Kiln", {}, QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                    window_);
    box.setTextFormat(Qt::PlainText);
    box.setText("Save the changes to " + document_.title() + "?");
    if (needsPreset) box.setInformativeText("Its values and inputs will go into a preset.");
    const int answer = box.exec();
    if (answer != QMessageBox::Save) return answer == QMessageBox::Discard;
    const bool saved = needsPreset ? saveAs(true) : save();
    if (!saved) return false;
  }
  return true;
}

void FileCommands::addCommands(QMenu& file) {
  file.addAction(command(this, "&New", "new", QKeySequence::New, [this] {
    if (mayClose()) document_.open(blankWork());
  }));
  file.addAction(command(this, "&Open…", "open", QKeySequence::Open, [this] {
    const std::string path =
        askToOpen(window_, "Open", "code",
                  "Kernels and presets (*.cl *.cu *.cuh *.hip *.kiln);;Programs with a kernel in a string "
                  "(*.c *.cc *.cpp *.cxx *.h *.hpp *.inc *.py);;" +
                      QString(kInputFilter));
    if (!path.empty()) open(path);
  }));
  QMenu* recent = file.addMenu("Open &Recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(*recent); });
  file.addAction(command(this, "Open an &Input…", "picture", QKeySequence("Ctrl+I"), [this] { inputs_.ask(window_); }));
  file.addSeparator();
  file.addAction(command(this, "&Save", "save", QKeySequence::Save, [this] { save(); }));
  file.addAction(command(this, "Save &As…", "", QKeySequence("Ctrl+Shift+S"), [this] { saveAs(false); }));
  file.addAction(command(this, "Save as Prese&t…", "", QKeySequence("Ctrl+Alt+S"), [this] { saveAs(true); }));
}

}  // namespace kiln::gui
