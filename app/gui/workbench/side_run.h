// Runs a job on the present work beside the live loop, with a worker of its own, and again whenever that changes.
#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "core/run/instrument/copy.h"
#include "core/run/live/request.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class LiveWork;

// What a job gets. It runs on another thread.
struct SideErrand {
  Engine& engine;
  FrameSnapshot snapshot;
  Deadline deadline;
  // Has its argument called on the UI thread, unless the work or the job has changed. Gives false if it has by now.
  std::function<bool(std::function<void()>)> show;
};

class SideRun : public QObject {
public:
  enum class Rhythm { EachFrame, EachChange };
  using Job = std::function<void(const SideErrand&)>;

  SideRun(const Document& document, LiveSession& session, const LiveWork& live, Rhythm rhythm,
          TaskQueue::Failed failed);

  // With none, the worker is let go.
  void setJob(Job job);

  // The plan of the text as it stands, showing what the viewer does. Nothing until that text has been built.
  std::optional<Plan> plan() const;

private:
  void wantAgain();
  void start();
  void run(const FrameSnapshot& snapshot);
  void finish(int wish);

  LiveSession& session_;
  const LiveWork& live_;
  Rhythm rhythm_;
  TaskQueue::Failed failed_;
  Job job_;
  std::atomic<int> wish_ = 0;  // counts the changes that make an answer useless
  bool due_ = false;
  bool halted_ = false;
  QElapsedTimer took_;
  QTimer rest_;
  std::optional<Engine> engine_;  // used only by the jobs of `tasks_`
  TaskQueue tasks_;
};

// The passes that launch a kernel, in the code that last built.
QStringList passNamesOf(const LiveSession& session);

// Calls `changed` with whether the panel is open, as that changes. A panel behind another's tab is.
void followOpenness(QWidget* panel, const std::function<void(bool)>& changed);

}  // namespace kiln::gui
