// Draws a program's launches, transfers and builds along time. The wheel zooms, and a drag moves it.
#pragma once

#include <QWidget>

#include "core/tools/capture/timeline_layout.h"

namespace kiln::gui {

// The same for a kernel wherever it is shown.
QColor colorOfKernel(const std::string& name);

class TimelineView : public QWidget {
  Q_OBJECT
public:
  TimelineView();

  // It must last until the next call. Null for none.
  void setTrace(const CommandTrace* trace);
  // After the trace has grown.
  void refresh();
  void showAll();
  const TimeSpan& shown() const { return shown_; }
  // Of the bar of a command, by its place in the trace. Empty if it has none in view.
  QRect rectOf(std::size_t command) const;

Q_SIGNALS:
  void launchChosen(const kiln::TracedCommand& launch);

protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* /*event*/) override { refresh(); }
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

private:
  QRect plot() const;
  QRect rectOf(std::size_t lane, const TimelineBar& bar) const;
  const TracedCommand* commandAt(const QPoint& point) const;
  void paintScale(QPainter& painter) const;
  void showSpan(double start, double length);
  // Around a place along the plot, from 0 to 1.
  void zoom(double factor, double place);

  const CommandTrace* trace_ = nullptr;
  TimeSpan whole_;
  TimeSpan shown_;
  bool showsAll_ = true;
  std::vector<TimelineLane> lanes_;
  int pressedX_ = 0;
  double pressedStart_ = 0;
  bool wasDragged_ = false;
};

}  // namespace kiln::gui
