// Holds the outputs against their `expect` and `reference` after each change, and keeps outputs as references.
#pragma once

#include <QTimer>

#include "core/run/live/request.h"
#include "core/run/live/task_queue.h"
#include "core/run/session/engine.h"
#include "core/tools/measure/agreement.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Tester : public QObject {
  Q_OBJECT
public:
  enum class Outcome {
    Untested,  // no output has a test
    Pending,   // the present work has not been run and tested yet
    Passes,
    Fails,
    Broken,  // a test could not be made, as `problem` says
  };

  Tester(LiveSession& session, QObject* parent);

  Outcome outcome() const;
  // What was last tested; null before the first frame.
  const std::shared_ptr<const Runnable>& source() const { return source_; }
  const std::vector<Agreement>& agreements() const { return agreements_; }
  const QString& problem() const { return problem_; }

  // Whether `source` is the present work, at its full size.
  bool isCurrent() const;
  // Every output of `source`, as its tests see them: those of the first frame, where frames differ.
  void readOutputs(const std::function<void(const NamedArrays&)>& done, const TaskQueue::Failed& failed);

Q_SIGNALS:
  void changed();

private:
  void followFrame(const Frame& frame);
  void testWhenIdle();
  void conclude(const Runnable* tested, std::vector<Agreement> agreements, const QString& problem);

  LiveSession& session_;
  std::shared_ptr<const Runnable> source_;
  std::vector<Agreement> agreements_;
  QString problem_;
  bool isConcluded_ = false;
  QTimer rest_;
  std::optional<Engine> engine_;  // used only by the jobs of `tasks_`
  TaskQueue tasks_;
};

// Whether its outputs depend on the moment, so that only its first frame can be tested.
bool hasChangingFrames(const Plan& plan);

}  // namespace kiln::gui
