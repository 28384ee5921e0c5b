#include "app/gui/measure/time_chart.h"

#include <QPainter>
#include <algorithm>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {

void TimeChart::setResults(const std::vector<Result>& results) {
  bars_.clear();
  for (const Result& result : results) {
    const bool right = !result.isWrong();
    if (result.ranked())
      bars_.push_back({qt(result.label), qt(timeOf(result) + (right ? "" : ", wrong")), result.medianMs, right});
  }
  std::ranges::stable_sort(bars_, {}, [](const Bar& bar) { return bar.time.value; });
  setFixedHeight(static_cast<int>(bars_.size()) * rowHeight());
  update();
}

void TimeChart::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kGap = 8;
  int labels = 0;
  int captions = 0;
  double longest = 1e-9;
  for (const Bar& bar : bars_) {
    labels = std::max(labels, std::min(fontMetrics().horizontalAdvance(bar.label) + 2, width() / 3));
    captions = std::max(captions, fontMetrics().horizontalAdvance(bar.caption));
    longest = std::max(longest, bar.time.high);
  }
  const auto xOf = [&](double time) {
    return labels + kGap + time / longest * (width() - labels - captions - 3 * kGap);
  };
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QRectF row(0, 0, width(), rowHeight());
  for (const Bar& bar : bars_) {
    const double middle = row.center().y();
    const double low = xOf(bar.time.low);
    const double high = xOf(bar.time.high);
    painter.fillRect(QRectF(xOf(0), row.top() + 3, std::max(xOf(bar.time.value) - xOf(0), 2.0), row.height() - 6),
                     bar.right ? colors().good : colors().error);
    painter.drawLines(QList<QLineF>{
        {low, middle, high, middle}, {low, middle - 3, low, middle + 3}, {high, middle - 3, high, middle + 3}});
    painter.drawText(row.adjusted(0, 0, labels - width(), 0), Qt::AlignRight | Qt::AlignVCenter,
                     fontMetrics().elidedText(bar.label, Qt::ElideMiddle, labels));
    painter.drawText(row.adjusted(high + kGap, 0, 0, 0), Qt::AlignVCenter, bar.caption);
    row.translate(0, row.height());
  }
}

}  // namespace kiln::gui
