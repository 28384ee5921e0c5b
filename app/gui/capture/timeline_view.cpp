#include "app/gui/capture/timeline_view.h"

#include <QApplication>
#include <QPainter>
#include <QToolTip>
#include <QWheelEvent>
#include <cmath>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"
#include "core/base/model/text.h"

namespace kiln::gui {
namespace {

constexpr double kNanosecondsInAMillisecond = 1e6;

QColor colorOfCommand(const journal::Queued& command) {
  if (command.kind == journal::CommandKind::Launch) return colorOfKernel(command.name);
  return command.kind == journal::CommandKind::Transfer ? QColor(0x9a, 0xa4, 0xb0) : QColor(0xb8, 0xa8, 0x90);
}

QString tipOf(const TracedCommand& command) {
  const journal::Queued& queued = command.queued;
  QStringList lines{qt(queued.name)};
  if (queued.kind == journal::CommandKind::Launch) {
    lines[0] += ", launch " + QString::number(command.launch);
    lines << qt(describe(queued.global) + (queued.local.empty() ? "" : " in groups of " + describe(queued.local)));
  }
  if (queued.bytes > 0) lines << qt(formatBytes(queued.bytes));
  if (!command.finished) {
    lines << "Not seen to end";
  } else {
    lines << (command.finished->wasRefused ? "Refused by the driver"
                                           : timeText(std::chrono::nanoseconds(command.end() - command.start())));
  }
  return lines.join('\n');
}

// 1, 2 or 5 times a power of ten.
double roundStepAbove(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace

QColor colorOfKernel(const std::string& name) {
  return QColor::fromHsv(static_cast<int>(std::hash<std::string>()(name) % 360), 120, 225);
}

TimelineView::TimelineView() {
  setObjectName("Timeline");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumHeight(5 * fontMetrics().height());
}

void TimelineView::setTrace(const CommandTrace* trace) {
  trace_ = trace;
  showAll();
}

void TimelineView::showAll() {
  showsAll_ = true;
  refresh();
}

void TimelineView::refresh() {
  whole_ = trace_ != nullptr ? spanOf(*trace_) : TimeSpan();
  if (showsAll_) shown_ = whole_;
  lanes_ = trace_ != nullptr ? layOutTimeline(*trace_, shown_, plot().width()) : std::vector<TimelineLane>();
  update();
}

QRect TimelineView::plot() const {
  return rect().adjusted(fontMetrics().horizontalAdvance("Transfers") + 16, fontMetrics().height() + 2, -8, -2);
}

QRect TimelineView::rectOf(std::size_t lane, const TimelineBar& bar) const {
  const int tall = std::min(plot().height() / static_cast<int>(lanes_.size()), 2 * fontMetrics().height());
  return {plot().left() + bar.left, plot().top() + static_cast<int>(lane) * tall, bar.right - bar.left,
          std::max(tall - 2, 1)};
}

QRect TimelineView::rectOf(std::size_t command) const {
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    const auto bar = std::ranges::find(lanes_[lane].bars, command, &TimelineBar::command);
    if (bar != lanes_[lane].bars.end()) return rectOf(lane, *bar);
  }
  return {};
}

// A bar of one pixel can be hit from a little way off.
const TracedCommand* TimelineView::commandAt(const QPoint& point) const {
  for (const int reach : {0, 3}) {
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      for (const TimelineBar& bar : lanes_[lane].bars) {
        if (rectOf(lane, bar).adjusted(-reach, 0, reach, 0).contains(point)) return &trace_->commands()[bar.command];
      }
    }
  }
  return nullptr;
}

void TimelineView::paintScale(QPainter& painter) const {
  const double pixelsInATick = 12.0 * fontMetrics().averageCharWidth();
  const double step = roundStepAbove(shown_.length() * pixelsInATick / plot().width());
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step / kNanosecondsInAMillisecond) + 1e-9)));
  for (auto tick = std::llround(std::ceil((shown_.start - whole_.start) / step));; ++tick) {
    const double time = static_cast<double>(tick) * step;
    if (whole_.start + time > shown_.end) break;
    const int x = plot().left() + qRound((whole_.start + time - shown_.start) / shown_.length() * plot().width());
    painter.fillRect(x, 0, 1, height(), colors().border);
    painter.drawText(x + 3, fontMetrics().ascent(),
                     QString::number(time / kNanosecondsInAMillisecond, 'f', decimals) + " ms");
  }
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), colors().base);
  painter.setPen(colors().muted);
  if (lanes_.empty()) return;
  paintScale(painter);
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    const QRect strip = rectOf(lane, {});
    painter.setPen(colors().muted);
    painter.drawText(QRect(8, strip.top(), plot().left() - 8, strip.height()), Qt::AlignVCenter, qt(lanes_[lane].name));
    painter.setPen(Qt::black);
    for (const TimelineBar& bar : lanes_[lane].bars) {
      const journal::Queued& command = trace_->commands()[bar.command].queued;
      // A gap parts it from a neighbour of its own colour.
      const QRect box = rectOf(lane, bar).adjusted(0, 0, bar.right - bar.left > 3 ? -1 : 0, 0);
      painter.fillRect(box, colorOfCommand(command));
      if (box.width() > 5 * fontMetrics().averageCharWidth())
        painter.drawText(box.adjusted(3, 0, 0, 0), Qt::AlignVCenter,
                         fontMetrics().elidedText(qt(command.name), Qt::ElideRight, box.width() - 4));
    }
  }
}

bool TimelineView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto& help = dynamic_cast<const QHelpEvent&>(*event);
  const TracedCommand* command = commandAt(help.pos());
  QToolTip::showText(help.globalPos(),
                     asTip(command != nullptr ? tipOf(*command)
                                              : "Scroll or press + and − to zoom, and drag to move. Home shows all."),
                     this);
  return true;
}

void TimelineView::showSpan(double start, double length) {
  showsAll_ = length >= whole_.length();
  if (!showsAll_) {
    shown_.start = std::clamp(start, whole_.start, whole_.end - length);
    shown_.end = shown_.start + length;
  }
  refresh();
}

void TimelineView::zoom(double factor, double place) {
  constexpr double kShortestNanoseconds = 10'000;
  const double length = std::max(shown_.length() / factor, kShortestNanoseconds);
  showSpan(shown_.start + (shown_.length() - length) * place, length);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  const double notches = event->angleDelta().y() / 120.0;
  zoom(std::pow(1.5, notches), std::clamp((event->position().x() - plot().left()) / plot().width(), 0.0, 1.0));
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(2, 0.5);
    case Qt::Key_Minus: return zoom(0.5, 0.5);
    case Qt::Key_Left: return showSpan(shown_.start - shown_.length() / 4, shown_.length());
    case Qt::Key_Right: return showSpan(shown_.start + shown_.length() / 4, shown_.length());
    case Qt::Key_Home: return showAll();
    default: QWidget::keyPressEvent(event);
  }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  pressedX_ = event->pos().x();
  pressedStart_ = shown_.start;
  wasDragged_ = false;
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  const int moved = event->pos().x() - pressedX_;
  wasDragged_ |= std::abs(moved) >= QApplication::startDragDistance();
  if (wasDragged_ && !showsAll_) showSpan(pressedStart_ - shown_.length() * moved / plot().width(), shown_.length());
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  const TracedCommand* command = wasDragged_ || event->button() != Qt::LeftButton ? nullptr : commandAt(event->pos());
  // A copy, since the trace may grow while a question is open.
  if (command != nullptr && command->queued.kind == journal::CommandKind::Launch)
    Q_EMIT launchChosen(TracedCommand(*command));
}

}  // namespace kiln::gui
