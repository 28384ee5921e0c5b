#include "app/gui/timing/running_plot.h"

#include <QPainter>
#include <algorithm>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {

void RunningPlot::add(Milliseconds time, bool newCode) {
  constexpr std::size_t kKept = 180;
  points_.push_back({time, newCode});
  if (points_.size() > kKept) points_.pop_front();
}

void RunningPlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), colors().base);
  if (points_.empty()) return;
  const Milliseconds top = std::max(std::ranges::max(points_, {}, &Point::time).time, Milliseconds(1e-6));
  const double stride = width() / std::max<double>(points_.size(), 24);
  const int room = std::max(height() - fontMetrics().height(), 1);  // under the label
  QColor fill = colors().accent;
  fill.setAlpha(150);
  double x = width() - stride * static_cast<double>(points_.size());
  for (const Point& point : points_) {
    const int left = qRound(x);
    const int tall = std::max(qRound(room * (point.time / top)), 1);
    x += stride;
    painter.fillRect(left, height() - tall, qRound(x) - left - (stride > 4 ? 1 : 0), tall, fill);
    if (point.newCode) painter.fillRect(left, 0, 1, height(), colors().muted);
  }
  painter.setPen(colors().muted);
  painter.drawText(rect().adjusted(4, 0, 0, 0), Qt::AlignTop | Qt::AlignLeft, timeText(top));
}

}  // namespace kiln::gui
