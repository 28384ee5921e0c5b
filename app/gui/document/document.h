// What is open: a preset, the texts of its code, where they are saved, and the history of its settings.
#pragma once

#include <QObject>
#include <QUndoStack>
#include <functional>
#include <set>

#include "core/base/files/guard.h"
#include "core/code/source/assemble.h"

namespace kiln::gui {

// Code that has a tab: a file's, or a preset's own.
struct Text {
  std::string bytes;                 // as they would be saved
  std::optional<std::string> saved;  // what the file held when last seen; nothing if there is no file
  bool embedded = false;
  bool modified() const { return saved ? bytes != *saved : !bytes.empty(); }
};

// What follows the preset's path in the name of a script that it holds.
constexpr const char* kEmbeddedScript = "#script.lua";

// By the path that a Source or a Diagnostic has for it.
using Texts = std::map<std::string, Text>;

// Everything that a document holds but its history.
struct Work {
  std::string path;  // a .kiln or source file; empty if untitled
  Preset preset;
  Preset savedPreset;
  std::string savedBytes;  // of a .kiln file
  Texts texts;
  // What the .kiln file holds in place of `savedBytes`, once the user has chosen to keep their own version over it.
  std::optional<std::string> overruledBytes;

  const std::string& presetBytesLastRead() const { return overruledBytes ? *overruledBytes : savedBytes; }
  bool isSource(const std::string& key) const;
  bool textsModified() const;
};

// Calls `visit` on the source of the preset and of each pass that has one.
void forEachSource(Preset& preset, const std::function<void(Source&)>& visit);

// The same, and then on its script.
void forEachText(Preset& preset, const std::function<void(Source&)>& visit);

// Whether `path` is one of the files that come with Kiln, which are never written to.
bool isShipped(const std::string& path);

OpenTexts openTextsOf(const Work& work);

// Throws for a file that cannot be read, or a preset that is not valid.
Work loadWork(const std::string& path);
Work untitledWork(const std::string& code);

class Document : public QObject {
  Q_OBJECT
public:
  void open(Work work);
  // After a save or a reload: the picture, and the tabs that still exist, stay as they are.
  void update(Work work);

  const Work& work() const { return work_; }
  const Preset& preset() const { return work_.preset; }
  const std::string& path() const { return work_.path; }
  bool isPreset() const;
  QString title() const;
  bool textsModified() const { return work_.textsModified(); }
  bool modified() const { return textsModified() || work_.preset != work_.savedPreset; }

  // One undoable change to the preset, but not to its code. Those that follow one another with the same `merge` become
  // one. If `change` throws, nothing happens.
  void edit(const QString& label, const std::function<void(Preset&)>& change, const QString& merge = {});
  QUndoStack& history() { return history_; }

  const Texts& texts() const { return work_.texts; }
  QString titleOf(const std::string& key) const;
  bool isSource(const std::string& key) const { return work_.isSource(key); }
  // Gives a header a tab. Throws if it cannot be read.
  void openText(const std::string& path);
  void closeText(const std::string& key);
  void setText(const std::string& key, std::string bytes);
  // Records what the file now holds, and leaves the text alone.
  void setSaved(const std::string& key, std::optional<std::string> saved);
  // The same for the .kiln file. With an empty `preset`, everything counts as unsaved.
  void setSavedPreset(Preset preset, std::optional<std::string> overruledBytes);

  // The .kiln file, and the files that have a tab.
  std::set<std::string> ownFiles() const;
  // Those, and the headers and inputs that the code uses.
  std::set<std::string> allFiles() const;
  void setOtherFiles(std::set<std::string> paths) { otherFiles_ = std::move(paths); }
  // What no picture, table or other output of the window may replace.
  FilesRead filesRead() const;

Q_SIGNALS:
  void opened();
  void presetChanged(const kiln::Preset& before);
  void textEdited(const std::string& key);
  void changed();  // anything at all, saving included

private:
  class Edit;
  void apply(const Preset& from, const Preset& to);

  Work work_;
  std::set<std::string> otherFiles_;
  QUndoStack history_;
};

}  // namespace kiln::gui
