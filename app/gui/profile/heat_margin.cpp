#include "app/gui/profile/heat_margin.h"

#include <QMouseEvent>
#include <QPainter>

#include "app/gui/style/theme.h"

namespace kiln::gui {
namespace {

constexpr int kHeatMargin = 3;  // after the numbers, the markers and the folds
constexpr int kHeatAnchor = CodeEditor::kFirstFreeMark + 1;
constexpr int kHeatBarWidth = 34;
constexpr int kTroubleWidth = 10;
constexpr int kHeatWidth = kHeatBarWidth + 3 * kTroubleWidth + 4;

// Each has a shape as well as a colour: a fork, scattered dots, and a stack.
void paintTrouble(QPainter& painter, LineTrouble trouble, const QPointF& centre) {
  painter.setPen(QPen(colorOf(trouble), 1.5, Qt::SolidLine, Qt::RoundCap));
  if (trouble == LineTrouble::Divergence) {
    for (const QPointF& end : {QPointF(0, -4), QPointF(-3, 4), QPointF(3, 4)}) painter.drawLine(centre, centre + end);
  } else if (trouble == LineTrouble::BankConflicts) {
    for (const double y : {-3.0, 0.0, 3.0}) painter.drawLine(centre + QPointF(-3, y), centre + QPointF(3, y));
  } else {
    painter.setBrush(colorOf(trouble));
    for (const QPointF& dot : {QPointF(-2.5, -3), QPointF(2.5, -0.5), QPointF(-1, 3.5)})
      painter.drawEllipse(centre + dot, 0.9, 0.9);
  }
}

}  // namespace

HeatMargin::HeatMargin(CodeEditor* editor) : QWidget(editor), editor_(editor) {
  setObjectName("Heat margin");
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  hide();
  editor->markerDefine(CodeEditor::Invisible, kHeatAnchor);
  connect(editor, &QsciScintillaBase::SCN_UPDATEUI, this, &HeatMargin::followEditor);
  connect(editor, &QsciScintillaBase::SCN_PAINTED, this, &HeatMargin::followEditor, Qt::QueuedConnection);
}

void HeatMargin::setLines(const std::vector<LineProfile>& lines) {
  showCard(-1);
  editor_->markerDeleteAll(kHeatAnchor);
  lines_.clear();
  hottest_ = 1e-9;
  for (const LineProfile& line : lines) {
    hottest_ = std::max(hottest_, line.share);
    if (line.where.file == editor_->key()) lines_[editor_->markerAdd(line.where.line - 1, kHeatAnchor)] = line;
  }
  stale_ = false;
  editor_->setMarginWidth(kHeatMargin, lines_.empty() ? 0 : kHeatWidth);
  setVisible(!lines_.empty());
  followEditor();
}

void HeatMargin::setStale(bool stale) {
  stale_ = stale;
  update();
}

void HeatMargin::followEditor() {
  if (lines_.empty()) return;
  int left = 0;
  for (int margin = 0; margin < kHeatMargin; ++margin) left += editor_->marginWidth(margin);
  setGeometry(left, 0, kHeatWidth, editor_->viewport()->height());
  update();
}

// Empty if the line has gone, or is folded away.
QRect HeatMargin::rowOf(int handle) const {
  const int line = editor_->markerLine(handle);
  if (line < 0 || editor_->ask(CodeEditor::SCI_GETLINEVISIBLE, line) == 0) return {};
  const int shown = editor_->ask(CodeEditor::SCI_VISIBLEFROMDOCLINE, line) - editor_->firstVisibleLine();
  return {0, shown * editor_->textHeight(line), width(), editor_->textHeight(line)};
}

void HeatMargin::paintLine(QPainter& painter, const LineProfile& line, const QRect& row) const {
  const double heat = line.share / hottest_;
  const QRectF bar(0, row.top() + 3, std::max(1.5, kHeatBarWidth * heat), row.height() - 6);
  // From yellow to red.
  if (line.visits > 0) painter.fillRect(bar, QColor::fromHsvF(static_cast<float>(0.13 * (1 - heat)), 0.75F, 0.92F));
  const std::array troubles{std::pair(LineTrouble::Divergence, line.divergence.has_value()),
                            std::pair(LineTrouble::Scattering, line.scattering.has_value()),
                            std::pair(LineTrouble::BankConflicts, line.conflict.has_value())};
  double x = kHeatBarWidth + 2 - kTroubleWidth / 2.0;
  for (const auto& [trouble, isThere] : troubles) {
    x += kTroubleWidth;
    if (isThere) paintTrouble(painter, trouble, {x, QRectF(row).center().y()});
  }
}

void HeatMargin::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), colors().base);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setOpacity(stale_ ? 0.35 : 1);
  for (const auto& [handle, line] : lines_) {
    if (const QRect row = rowOf(handle); row.intersects(rect())) paintLine(painter, line, row);
  }
}

void HeatMargin::mouseMoveEvent(QMouseEvent* event) {
  const auto isPointed = [&](const auto& entry) { return rowOf(entry.first).contains(event->position().toPoint()); };
  const auto found = std::ranges::find_if(lines_, isPointed);
  showCard(found != lines_.end() ? found->first : -1);
}

void HeatMargin::leaveEvent(QEvent* /*event*/) { showCard(-1); }

void HeatMargin::hideEvent(QHideEvent* /*event*/) { showCard(-1); }

void HeatMargin::showCard(int handle) {
  if (std::exchange(pointed_, handle) == handle) return;
  delete card_;
  if (handle < 0) return;
  card_ = new WarpCard(lines_.at(handle), this);
  card_->showAt(mapToGlobal(rowOf(handle).bottomRight() + QPoint(8, 4)));
}

}  // namespace kiln::gui
