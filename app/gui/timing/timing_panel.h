// The Timing panel: what the latest frames cost, and a running plot of it.
#pragma once

#include <QElapsedTimer>
#include <deque>

#include <QTimer>
#include "app/gui/timing/running_plot.h"
#include "app/gui/widgets/label.h"
#include "core/run/live/request.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class TimingPanel : public QWidget {
public:
  // `mark` stands beside the time.
  TimingPanel(LiveSession& session, QWidget* mark);

private:
  struct Sample {
    Timing timing;
    qint64 arrivedMs;
  };

  void record(const Frame& frame);
  void addSample(const Timing& timing, bool firstLaunch, bool newCode);
  QString clockText() const;
  QString rateText() const;
  void refresh();

  LiveSession& session_;
  Label *kernel_, *clock_, *rate_, *transfer_;
  Label* passes_;
  RunningPlot* plot_;
  std::shared_ptr<const Runnable> source_;
  std::deque<Sample> recent_;  // of `source_`, over about a second
  bool compiling_ = false, crowded_ = false;
  Milliseconds upload_{};
  QElapsedTimer now_;
  QTimer calm_;
};

}  // namespace kiln::gui
