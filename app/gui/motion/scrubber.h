// A strip of the clock's time, with the loop and the keyframes on it, along which the present moment is dragged.
#pragma once

#include <QWidget>
#include <optional>
#include <set>

#include "core/base/model/live_sources.h"

namespace kiln::gui {

class Scrubber : public QWidget {
  Q_OBJECT
public:
  Scrubber();

  void setTime(double seconds);
  void setMarks(const std::optional<Loop>& loop, std::set<double> keyframes);
  double xOf(double seconds) const;

Q_SIGNALS:
  void sought(double seconds);
  void loopDragged(const kiln::Loop& loop);

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  enum class Held { Nothing, Moment, LoopBegin, LoopEnd };

  double secondsAt(double x) const;
  void fitSpan();

  double time_ = 0;
  double span_ = 10;  // seconds from one end to the other
  std::optional<Loop> loop_;
  std::set<double> keyframes_;
  Held held_ = Held::Nothing;
};

}  // namespace kiln::gui
