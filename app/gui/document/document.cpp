#include "app/gui/document/document.h"

#include <QDir>

#include "app/gui/document/carry_over.h"
#include "app/gui/widgets/words.h"
#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/base/model/error.h"
#include "core/code/preset/code_language.h"
#include "core/code/preset/preset_file.h"
#include "core/data/media/video.h"

namespace kiln::gui {
namespace {

// Gives each source a text, and embedded code the contents of its text. A source file that cannot be read gets an
// empty one, so that its preset can still be mended.
void joinTexts(Work& work) {
  forEachText(work.preset, [&](Source& source) {
    const auto [entry, added] = work.texts.try_emplace(source.path);
    Text& text = entry->second;
    if (source.code) {
      if (added) text = {*source.code, source.code, true};
      source.code = text.bytes;
      source.firstLine = 1;
    } else if (added) {
      try {
        text.bytes = readFile(source.path);
        text.saved = text.bytes;
      } catch (const Error&) {
        text.saved.reset();
      }
    }
    if (&source == &work.preset.script) return;
    // No file name tells the language of an untitled document, or of whatever was pasted over an example.
    if (text.embedded || isShipped(source.path)) source.language = languageOfCode(text.bytes).value_or(source.language);
  });
}

}  // namespace

bool Work::isSource(const std::string& key) const {
  bool found = preset.source.path == key || preset.script.path == key;
  forEachPass(preset.passes, [&](const Pass& pass) { found |= pass.source.path == key; });
  return found;
}

bool Work::textsModified() const {
  return std::ranges::any_of(texts, [&](const auto& entry) {
    const auto& [key, text] = entry;
    // The code of a deleted pass is kept only for undo.
    return text.modified() && (!text.embedded || isSource(key));
  });
}

void forEachSource(Preset& preset, const std::function<void(Source&)>& visit) {
  if (!preset.source.empty()) visit(preset.source);
  forEachPass(preset.passes, [&](Pass& pass) {
    if (!pass.source.empty()) visit(pass.source);
  });
}

void forEachText(Preset& preset, const std::function<void(Source&)>& visit) {
  forEachSource(preset, visit);
  if (!preset.script.empty()) visit(preset.script);
}

bool isShipped(const std::string& path) {
  static const QString kFolder = QDir(qt(dataFolder() + "/kernels")).canonicalPath();
  return !kFolder.isEmpty() && QFileInfo(qt(path)).canonicalFilePath().startsWith(kFolder + '/');
}

Work loadWork(const std::string& path) {
  // Qt hands over a name that is not UTF-8 with replacement characters in it.
  if (qt(path).contains(QChar::ReplacementCharacter) && !QFileInfo::exists(qt(path))) {
    throw Error("Cannot open " + path + ": the window takes only names that are UTF-8. Rename it, or use kiln-cli.");
  }
  Work work{absolutePath(path)};
  const std::string bytes = readFile(work.path);
  const bool isPreset = extensionOf(path) == ".kiln";
  work.preset = isPreset ? parsePreset(bytes, work.path) : loadPreset(work.path);
  if (isPreset) work.savedBytes = bytes;
  // Messages about the preset's settings carry its path, and are not to be taken for messages about its code.
  if (work.preset.source.code) work.preset.source.path += '#';
  if (work.preset.script.code) work.preset.script.path += kEmbeddedScript;
  joinTexts(work);
  work.savedPreset = work.preset;
  return work;
}

Work untitledWork(const std::string& code) {
  Work work{.preset = {.source = {absolutePath("Untitled#"), code}}};
  joinTexts(work);
  work.savedPreset = work.preset;
  return work;
}

class Document::Edit : public QUndoCommand {
public:
  Edit(Document& document, const QString& label, Preset after, QString merge)
      : QUndoCommand(label),
        document_(document),
        before_(document.preset()),
        after_(std::move(after)),
        merge_(std::move(merge)) {}

  void undo() override { document_.apply(after_, before_); }
  void redo() override { document_.apply(before_, after_); }
  int id() const override { return merge_.isEmpty() ? -1 : 1; }
  bool mergeWith(const QUndoCommand* command) override {
    const auto& next = static_cast<const Edit&>(*command);
    // A reload between the two is no part of either.
    const bool adjacent = next.before_ == after_;
    if (next.merge_ != merge_ || !adjacent) return false;
    after_ = next.after_;
    setObsolete(after_ == before_);
    return true;
  }

private:
  Document& document_;
  Preset before_;
  Preset after_;
  QString merge_;
};

void Document::open(Work work) {
  history_.clear();
  otherFiles_.clear();
  work_ = std::move(work);
  joinTexts(work_);
  Q_EMIT opened();
  Q_EMIT changed();
}

void Document::update(Work work) {
  const Work before = std::exchange(work_, std::move(work));
  joinTexts(work_);
  const bool sameSources =
      std::ranges::equal(sourcesOf(before.preset), sourcesOf(work_.preset), {}, &Source::path, &Source::path) &&
      before.preset.script.path == work_.preset.script.path;
  if (!sameSources) history_.clear();
  if (!sameSources || before.preset != work_.preset) Q_EMIT presetChanged(before.preset);
  // A reloaded preset brings its sources as they are now.
  for (const auto& [key, old] : before.texts) {
    const auto text = work_.texts.find(key);
    if (text != work_.texts.end() && text->second.bytes != old.bytes) Q_EMIT textEdited(key);
  }
  Q_EMIT changed();
}

bool Document::isPreset() const { return extensionOf(work_.path) == ".kiln"; }

QString Document::title() const { return work_.path.empty() ? "Untitled" : fileNameOf(work_.path); }

void Document::edit(const QString& label, const std::function<void(Preset&)>& change, const QString& merge) {
  Preset preset = work_.preset;
  change(preset);
  if (preset != work_.preset) history_.push(new Edit(*this, label, std::move(preset), merge));
}

void Document::apply(const Preset& from, const Preset& to) {
  // Code has a history of its own, so what has been typed since must not count as a difference.
  const auto withPresentCode = [this](const Preset& preset) {
    Work work{.preset = preset, .texts = work_.texts};
    joinTexts(work);
    return work.preset;
  };
  const Preset before = work_.preset;
  work_.preset = before == from ? to : carryOver(before, withPresentCode(from), withPresentCode(to));
  joinTexts(work_);
  Q_EMIT presetChanged(before);
  Q_EMIT changed();
}

QString Document::titleOf(const std::string& key) const {
  const auto text = work_.texts.find(key);
  if (text == work_.texts.end() || !text->second.embedded) return fileNameOf(key);
  return key.ends_with('#') ? title() : qt(key.substr(key.rfind('#') + 1));
}

void Document::openText(const std::string& path) {
  if (work_.texts.contains(path)) return;
  const std::string bytes = readFile(path);
  work_.texts[path] = {bytes, bytes};
  Q_EMIT changed();
}

void Document::closeText(const std::string& key) {
  if (isSource(key) || work_.texts.erase(key) == 0) return;
  Q_EMIT textEdited(key);
  Q_EMIT changed();
}

void Document::setText(const std::string& key, std::string bytes) {
  Text& text = work_.texts.at(key);
  if (text.bytes == bytes) return;
  text.bytes = std::move(bytes);
  joinTexts(work_);
  Q_EMIT textEdited(key);
  Q_EMIT changed();
}

void Document::setSaved(const std::string& key, std::optional<std::string> saved) {
  work_.texts.at(key).saved = std::move(saved);
  Q_EMIT changed();
}

void Document::setSavedPreset(Preset preset, std::optional<std::string> overruledBytes) {
  work_.savedPreset = std::move(preset);
  work_.overruledBytes = std::move(overruledBytes);
  Q_EMIT changed();
}

std::set<std::string> Document::ownFiles() const {
  std::set<std::string> files;
  if (isPreset()) files.insert(work_.path);
  for (const auto& [key, text] : work_.texts) {
    if (!text.embedded) files.insert(key);
  }
  return files;
}

std::set<std::string> Document::allFiles() const {
  std::set<std::string> files = ownFiles();
  files.insert(otherFiles_.begin(), otherFiles_.end());
  return files;
}

FilesRead Document::filesRead() const {
  std::vector<std::string> paths;
  for (const std::string& path : allFiles()) {
    paths.push_back(path);
    std::ranges::copy(numberedImages(path), std::back_inserter(paths));
  }
  return FilesRead(paths);
}

// A file that could never be read is left out, so that the build says why.
OpenTexts openTextsOf(const Work& work) {
  OpenTexts open;
  for (const auto& [key, text] : work.texts) {
    const bool neverRead = !text.saved && !text.modified();
    if (!text.embedded && !neverRead) open[absolutePath(key)] = text.bytes;
  }
  return open;
}

}  // namespace kiln::gui
