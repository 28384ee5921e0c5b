// The way in which panels change the open preset. Each change can be undone, and one that fails becomes a notice.
#pragma once

#include <QString>
#include <functional>
#include <string>

#include "core/base/model/preset.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class Messages;

class PresetEdits {
public:
  PresetEdits(Document& document, const LiveSession& session, Messages& messages)
      : document_(document), session_(session), messages_(messages) {}

  const Preset& preset() const;
  // Of the frame that is shown, as its kernels saw it.
  double presentTime() const;

  // Changes that follow one another with the same `merge` are undone as one.
  void edit(const QString& label, const std::function<void(Preset&)>& change, const QString& merge = {});
  // For a change of values, which belong to the kernel that runs.
  void editForThisKernel(const QString& label, const std::function<void(Preset&)>& change);
  // Runs another kernel of the file, with the values and the ranges that it last had.
  void switchTo(const std::string& kernel);
  // Sets "[PASS:]NAME[.KEY]" as --set does. Empty text unsets it.
  void setValue(const std::string& target, const std::string& text);
  void changeView(const std::function<void(View&)>& change);
  void show(const std::string& resource);

private:
  void nameTheKernel(Preset& preset) const;

  Document& document_;
  const LiveSession& session_;
  Messages& messages_;
};

}  // namespace kiln::gui
