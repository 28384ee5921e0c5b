// Looks over the shown result once it has come to rest after a change, and says what is odd about it.
#pragma once

#include <QTimer>

#include "core/run/live/request.h"
#include "core/run/live/task_queue.h"
#include "core/tools/debug/remarks.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class RemarkMaker : public QObject {
  Q_OBJECT
public:
  RemarkMaker(LiveSession& session, QObject* parent);

  // What the present remark says, if it is about NaN or infinity.
  const std::optional<NotFinite>& notFinite() const { return notFinite_; }

Q_SIGNALS:
  // Takes the place of the last one.
  void remarked(const std::optional<kiln::Diagnostic>& remark);
  void outputsAreTooShort(const kiln::Reached& reached);

private:
  void remark(const std::optional<Diagnostic>& found);
  void followFrame(const Frame& frame);
  void lookAtValues();
  void compareWithInputs(const Array& values, std::vector<std::string> inputs);
  void tryTheGuesses(const std::function<void()>& next);
  void followFault(const Error& error);
  void lookForUnwritten(const Array& values);
  const Plan& plan() const;

  LiveSession& session_;
  std::shared_ptr<const Runnable> source_;  // of the frames that the remark is about
  std::string name_;
  int subject_ = 0;  // changes with those two, so that late answers are dropped
  std::optional<NotFinite> notFinite_;
  QTimer rest_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
