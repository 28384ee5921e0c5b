// The Record command, and the strip in the status bar that shows its progress. The window stays usable meanwhile.
#pragma once

#include <QProgressBar>

#include "app/gui/record/recording.h"
#include "app/gui/scene/scene_view.h"
#include "app/gui/widgets/label.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class LiveWork;
class Messages;

class Recorder : public QWidget {
public:
  // A point cloud is recorded from where `points` looks at it.
  Recorder(const Document& document, LiveSession& session, const LiveWork& live, Messages& messages,
           const SceneView& scene);

  QAction* action() const { return action_; }

private:
  void ask();
  void start(const Recording& recording);
  void setBusy(bool busy);

  const Document& document_;
  LiveSession& session_;
  const LiveWork& live_;
  Messages& messages_;
  const SceneView& scene_;
  QAction* action_;
  Label* label_;
  QProgressBar* progress_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
