#include "app/gui/pipeline/graph_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {

namespace {

void paintText(QPainter& painter, const QRectF& box, Qt::Alignment side, const QString& text, const QColor& color) {
  const QString fitted = painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(box.width()));
  painter.setPen(color);
  painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter), fitted);
}

// Its name takes one half of the width of the node's `title`.
void paintSocket(QPainter& painter, const Socket& socket, const QRectF& title, bool named) {
  const double left = socket.output ? title.center().x() : title.x() + 2;
  const QRectF half(left, socket.at.y() - 8, title.width() / 2 - 2, 16);
  const Qt::Alignment side = socket.output ? Qt::AlignRight : Qt::AlignLeft;
  if (named) paintText(painter, half, side, qt(socket.port.name), colors().muted);
  painter.setPen(QPen(colors().base, 1.5));
  painter.setBrush(socket.output ? colors().accent : colors().type);
  painter.drawEllipse(socket.at, 5.5, 5.5);
}

QString tipOf(const Socket& socket) {
  const QString hint =
      socket.output ? "Drag to an input to connect it." : "Drag to an output to connect it, or away to disconnect it.";
  return QString("%1 %2 holds '%3'.\n%4").arg(socket.type, qt(socket.port.name), qt(socket.resource), hint).trimmed();
}

}  // namespace

GraphView::GraphView() {
  setFocusPolicy(Qt::StrongFocus);
  setObjectName("Graph");
  setAccessibleName("Pipeline graph");
  setContextMenuPolicy(Qt::ActionsContextMenu);
}

void GraphView::setGraph(Graph graph) {
  graph_ = std::move(graph);
  fitToGraph();
  const bool isNode = std::ranges::count(graph_.nodes, selection_, &Node::place) > 0;
  const bool isGroup = std::ranges::count(graph_.groups, selection_, &GroupFrame::place) > 0;
  if (!isNode && !isGroup) selection_ = -1;
  update();
}

void GraphView::fitToGraph() { setMinimumSize((graph_.size * zoom_).toSize().expandedTo({0, 0})); }

void GraphView::setZoom(double zoom, const QPointF& about) {
  const double before = std::exchange(zoom_, std::clamp(zoom, 0.25, 2.5));
  fitToGraph();
  resize(minimumSize().expandedTo(parentWidget()->size()));
  Q_EMIT panned((about * (1 - zoom_ / before)).toPoint());
  update();
}

void GraphView::wheelEvent(QWheelEvent* event) {
  if (!event->modifiers().testFlag(Qt::ControlModifier)) return event->ignore();
  setZoom(zoom_ * std::pow(1.15, event->angleDelta().y() / 120.0), event->position());
}

void GraphView::setThumbnails(std::map<std::string, QImage> byResource) {
  thumbnails_ = std::move(byResource);
  update();
}

void GraphView::setTimes(std::map<std::string, Milliseconds> byPass) { times_ = std::move(byPass); }

void GraphView::setShown(const std::string& resource) {
  if (resource == shown_) return;
  shown_ = resource;
  update();
}

void GraphView::select(int place) {
  selection_ = place;
  update();
  Q_EMIT selected();
}

void GraphView::paintNode(QPainter& painter, const Node& node) const {
  const Colors& c = colors();
  const bool chosen = node.place >= 0 && node.place == selection_;

  painter.setOpacity(node.enabled ? 1 : 0.5);
  QPen outline(node.troubled ? c.warning : c.border, 1);
  if (chosen) outline = QPen(c.accent, 2);
  painter.setPen(outline);
  painter.setBrush(node.place < 0 ? c.window : c.raised);
  painter.drawRoundedRect(node.box, 7, 7);
  const QRectF title(node.box.x() + 8, node.box.y() + 2, node.box.width() - 16, 21);
  paintText(painter, title, Qt::AlignLeft, node.title, node.shows == shown_ ? c.accent : c.text);

  const QRectF frame = node.thumbnail();
  painter.fillRect(frame, c.backdrop);
  if (const auto picture = thumbnails_.find(node.shows); picture != thumbnails_.end()) {
    QRectF fitted({}, QSizeF(picture->second.size()).scaled(frame.size(), Qt::KeepAspectRatio));
    fitted.moveCenter(frame.center());
    painter.drawImage(fitted, picture->second);
  } else {
    paintText(painter, frame, Qt::AlignHCenter, qt(node.shows), c.muted);
  }
  const QRectF figures(title.x(), frame.bottom() + 1, title.width(), 16);
  const auto time = times_.find(node.label);
  const QString cost = time != times_.end() && time->second.count() > 0 ? timeText(time->second) : "";
  paintText(painter, figures, Qt::AlignRight, cost, c.text);
  paintText(painter, figures.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(cost), 0), Qt::AlignLeft,
            node.note, c.muted);

  for (const Socket& socket : node.sockets) paintSocket(painter, socket, title, node.place >= 0);
  painter.setOpacity(1);
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
  const Colors& c = colors();
  QPainter painter(this);
  painter.fillRect(rect(), c.base);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.scale(zoom_, zoom_);
  for (const GroupFrame& group : graph_.groups) {
    painter.setPen(group.place == selection_ ? c.accent : c.border);
    painter.drawRoundedRect(group.box, 9, 9);
    painter.setPen(c.muted);
    painter.drawText(group.box.adjusted(10, 1, -10, 0), Qt::AlignTop | Qt::AlignLeft, group.title);
  }
  for (const Wire& wire : graph_.wires)
    painter.strokePath(wire.path, QPen(c.type, 1.6, wire.fedBack ? Qt::DashLine : Qt::SolidLine));
  for (const Node& node : graph_.nodes) paintNode(painter, node);
  if (!dragged_) return;
  const QPainterPath wire =
      dragged_->output ? curveBetween(dragged_->at, pointer_) : curveBetween(pointer_, dragged_->at);
  painter.strokePath(wire, QPen(c.accent, 2));
}

std::optional<Socket> GraphView::socketAt(const QPointF& point) const {
  for (const Node& node : graph_.nodes) {
    for (const Socket& socket : node.sockets) {
      if (QRectF(socket.at - QPointF(18, 8.5), QSizeF(36, 17)).contains(point)) return socket;
    }
  }
  return std::nullopt;
}

bool GraphView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const std::optional<Socket> socket = socketAt(QPointF(help->pos()) / zoom_);
  const QString tip = socket ? tipOf(*socket) : QString();
  QToolTip::showText(help->globalPos(), asTip(tip), this);
  return true;
}

void GraphView::activate(const Node& node) {
  select(node.place);
  Q_EMIT activated(Node(node));
  setFocus();
}

void GraphView::mousePressEvent(QMouseEvent* event) {
  pointer_ = event->position() / zoom_;
  pressedOnScreen_ = event->globalPosition().toPoint();
  hasLeftThePress_ = false;
  if (event->button() == Qt::LeftButton) dragged_ = socketAt(pointer_);
  if (dragged_) return;
  const auto node = std::ranges::find_if(graph_.nodes, [&](const Node& each) { return each.box.contains(pointer_); });
  const bool onNode = node != graph_.nodes.end();
  if (onNode && event->button() == Qt::LeftButton) held_ = {node->key(), pointer_ - node->box.topLeft()};
  if (held_) return;
  if (onNode) return select(node->place);
  // The innermost group comes last.
  int place = -1;
  for (const GroupFrame& group : graph_.groups) {
    if (group.box.contains(pointer_)) place = group.place;
  }
  select(place);
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position() / zoom_;
  if (dragged_) return update();
  const QPoint onScreen = event->globalPosition().toPoint();
  hasLeftThePress_ |= (onScreen - pressedOnScreen_).manhattanLength() >= QApplication::startDragDistance();
  if (!hasLeftThePress_) return;
  if (held_) {
    constexpr int kMargin = 8;
    const QPoint corner = (pointer_ - held_->grip).toPoint();
    Q_EMIT nodeDragged(held_->key, {std::max(corner.x(), kMargin), std::max(corner.y(), kMargin)});
  } else {
    Q_EMIT panned(onScreen - std::exchange(pressedOnScreen_, onScreen));
  }
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Socket> start = std::exchange(dragged_, {});
  const std::optional<Socket> end = socketAt(event->position() / zoom_);
  update();
  // A click shows the node's output, and a drag only moves it.
  if (const std::optional<HeldNode> held = std::exchange(held_, {}); held && !hasLeftThePress_) {
    const auto isIt = [&](const Node& node) { return node.key() == held->key && node.box.contains(pointer_); };
    if (const auto node = std::ranges::find_if(graph_.nodes, isIt); node != graph_.nodes.end()) activate(*node);
  }
  if (!start || (end && end->port == start->port)) return;
  if (!end) {
    if (!start->output) Q_EMIT disconnected(start->port);
    return;
  }
  // A wire may be dragged from either of its ends, and an input from outside can only be its source.
  const bool backwards = (end->output && !start->output) || end->port.pass < 0;
  if (!backwards) {
    Q_EMIT connected(start->port, end->port);
  } else if (start->port.pass >= 0) {
    Q_EMIT connected(end->port, start->port);
  }
}

void GraphView::keyPressEvent(QKeyEvent* event) {
  const bool isLetter = !event->text().isEmpty() && event->text().front().isLetter();
  if (isLetter && !event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
    return Q_EMIT typed(event->text());
  if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) return QWidget::keyPressEvent(event);
  const int place = std::max(selection_ + (event->key() == Qt::Key_Left ? -1 : 1), 0);
  if (const auto node = std::ranges::find(graph_.nodes, place, &Node::place); node != graph_.nodes.end())
    return activate(*node);
  if (std::ranges::count(graph_.groups, place, &GroupFrame::place) > 0) select(place);
}

}  // namespace kiln::gui
