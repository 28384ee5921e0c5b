// The Timing panel: what the latest frames cost, and a running plot of it.
#pragma once

#include <QElapsedTimer>
#include <deque>

#include "app/gui/timing/running_plot.h"
#include "app/gui/widgets/label.h"
#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

class TimingPanel : public QWidget {
public:
  explicit TimingPanel(Workbench& workbench);

private:
  struct Sample {
    Timing timing;
    qint64 arrivedMs;
  };

  void record(const Frame& frame);
  void refresh();

  Workbench& workbench_;
  Label *kernel_, *clock_, *rate_, *transfer_;
  RunningPlot* plot_;
  std::shared_ptr<const Runnable> source_;
  std::deque<Sample> recent_;  // of `source_`, over about a second
  bool compiling_ = false, crowded_ = false;
  Milliseconds upload_{};
  QElapsedTimer now_;
  QTimer calm_;
};

}  // namespace kiln::gui
