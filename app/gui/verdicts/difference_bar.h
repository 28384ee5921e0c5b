// Shows where an output is wrong, as a map in the viewer, and leads from there to the work-item and the line that
// store the first wrong value.
#pragma once

#include <QPushButton>

#include "app/gui/widgets/label.h"
#include "core/run/instrument/work_item.h"
#include "core/run/live/task_queue.h"
#include "core/tools/debug/device_check.h"
#include "core/tools/measure/agreement.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class LiveWork;
class Viewer;

struct Difference {
  Agreement agreement;
  DeviceInfo device;
  Replay replay;               // the run that gave the output
  bool isPresentWork = false;  // the editor's code on the chosen device, so that its work-items can be followed
};

class DifferenceBar : public QWidget {
  Q_OBJECT
public:
  DifferenceBar(const LiveSession& session, const LiveWork& live, Viewer& viewer);

  // The agreement must have a map. It is shown until the user closes the bar, or the work changes.
  void open(const Difference& difference);

Q_SIGNALS:
  void placeChosen(const kiln::Location& where);
  void workItemChosen(const kiln::WorkItem& item);

private:
  void showMap(const Agreement& agreement);
  void lookForWriter(const Difference& difference);
  void follow();
  void end();

  const LiveSession& session_;
  Viewer& viewer_;
  Label* text_;
  QPushButton* follow_;
  std::optional<Writer> writer_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
