// Gives a kernel its input: a file, a built-in picture or the clipboard's.
#pragma once

#include <QObject>
#include <QWidget>
#include <string>

#include "core/plan/binding/binding.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class Messages;
class PresetEdits;

// In each call, `target` names the argument as `set` does. With none, the first input is meant.
class InputChooser : public QObject {
public:
  InputChooser(const Document& document, const LiveSession& session, PresetEdits& edits, Messages& messages);

  // A user's own picture for the first input also sets the size. With no target, an archive's arrays go to the
  // arguments that bear their names. A sound file becomes the preset's sound.
  void give(const std::string& path, const std::string& target = {});
  void ask(QWidget* parent, const std::string& target = {});
  // The picture becomes a file first, in the background, so that a preset can name it.
  void paste(const std::string& target = {});

private:
  // By path: a whole archive, and each of its arrays.
  using Shapes = std::map<std::string, InputInfo>;

  void shareOut(const std::string& archive, const Shapes& shapes);
  void chooseArray(const std::string& archive, const std::vector<std::string>& members, const std::string& target);
  void giveFile(const std::string& path, const std::string& target);

  const LiveSession& session_;
  PresetEdits& edits_;
  Messages& messages_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
