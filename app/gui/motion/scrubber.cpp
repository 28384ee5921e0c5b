#include "app/gui/motion/scrubber.h"

#include <QMouseEvent>
#include <QPainter>

#include "app/gui/style/theme.h"

namespace kiln::gui {
namespace {

constexpr double kScrubberInset = 8;
constexpr double kGrip = 5;          // pixels either side of a mark
constexpr double kHandleHeight = 9;  // those of the loop stand above the track
constexpr double kShortestLoop = 0.1;

}  // namespace

Scrubber::Scrubber() {
  setObjectName("Scrubber");
  setAccessibleName("Time");
  setToolTip("Drag to move through time. The triangles are the ends of the loop.");
  setFocusPolicy(Qt::ClickFocus);
  setFixedHeight(26);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

double Scrubber::xOf(double seconds) const { return kScrubberInset + (width() - 2 * kScrubberInset) * seconds / span_; }

double Scrubber::secondsAt(double x) const {
  for (const double keyframe : keyframes_) {
    if (std::abs(xOf(keyframe) - x) < kGrip) return keyframe;
  }
  constexpr double kStepsInASecond = 20;
  const double seconds = std::clamp((x - kScrubberInset) / (width() - 2 * kScrubberInset), 0.0, 1.0) * span_;
  return std::round(seconds * kStepsInASecond) / kStepsInASecond;
}

// It doubles as the clock runs on, but not under the pointer.
void Scrubber::fitSpan() {
  if (held_ != Held::Nothing) return;
  const double latest = std::max({time_, loop_ ? loop_->end : 0, keyframes_.empty() ? 0 : *keyframes_.rbegin()});
  span_ = loop_ ? 1.15 * latest : 10 * std::exp2(std::ceil(std::log2(std::max(latest / 10, 1.0))));
}

void Scrubber::setTime(double seconds) {
  const double before = xOf(time_);
  time_ = seconds;
  fitSpan();
  if (qRound(xOf(time_)) != qRound(before)) update();
}

void Scrubber::setMarks(const std::optional<Loop>& loop, std::set<double> keyframes) {
  loop_ = loop;
  keyframes_ = std::move(keyframes);
  fitSpan();
  update();
}

void Scrubber::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double middle = (height() + kHandleHeight) / 2;
  const auto line = [&](double from, double to, const QColor& color) {
    painter.setPen(QPen(color, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(xOf(from), middle), QPointF(xOf(to), middle));
  };
  line(0, span_, colors().border);
  if (loop_) {
    line(loop_->begin, loop_->end, colors().type);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors().type);
    for (const double x : {xOf(loop_->begin), xOf(loop_->end)})
      painter.drawPolygon(QPolygonF({{x - kGrip, 1}, {x + kGrip, 1}, {x, kHandleHeight + 1}}));
  }
  painter.setPen(colors().window);
  painter.setBrush(colors().text);
  for (const double keyframe : keyframes_) {
    const double x = xOf(keyframe);
    painter.drawPolygon(QPolygonF({{x - 5, middle}, {x, middle - 5}, {x + 5, middle}, {x, middle + 5}}));
  }
  painter.setPen(QPen(colors().accent, 3, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(QPointF(xOf(time_), middle - 6), QPointF(xOf(time_), middle + 6));
}

void Scrubber::mousePressEvent(QMouseEvent* event) {
  const auto isAt = [&](double seconds) { return std::abs(xOf(seconds) - event->position().x()) < kGrip; };
  held_ = Held::Moment;
  const bool isAmongTheHandles = loop_ && event->position().y() <= kHandleHeight;
  if (isAmongTheHandles && isAt(loop_->begin)) held_ = Held::LoopBegin;
  if (isAmongTheHandles && isAt(loop_->end)) held_ = Held::LoopEnd;
  if (held_ == Held::Moment) mouseMoveEvent(event);
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
  const double seconds = secondsAt(event->position().x());
  if (held_ == Held::Moment) Q_EMIT sought(seconds);
  if (!loop_) return;
  if (held_ == Held::LoopBegin && seconds + kShortestLoop <= loop_->end) Q_EMIT loopDragged({seconds, loop_->end});
  if (held_ == Held::LoopEnd && seconds >= loop_->begin + kShortestLoop) Q_EMIT loopDragged({loop_->begin, seconds});
}

void Scrubber::mouseReleaseEvent(QMouseEvent* /*event*/) {
  held_ = Held::Nothing;
  fitSpan();
  update();
}

void Scrubber::keyPressEvent(QKeyEvent* event) {
  constexpr double kStep = 0.1;
  switch (event->key()) {
    case Qt::Key_Left: Q_EMIT sought(std::max(time_ - kStep, 0.0)); break;
    case Qt::Key_Right: Q_EMIT sought(time_ + kStep); break;
    case Qt::Key_Home: Q_EMIT sought(0); break;
    default: QWidget::keyPressEvent(event);
  }
}

}  // namespace kiln::gui
