#include "app/gui/pipeline/graph_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {

GraphView::GraphView() {
  setFocusPolicy(Qt::StrongFocus);
  setObjectName("Graph");
  setAccessibleName("Pipeline graph");
  setContextMenuPolicy(Qt::ActionsContextMenu);
}

void GraphView::setGraph(Graph graph) {
  graph_ = std::move(graph);
  setMinimumSize(graph_.size.toSize().expandedTo({0, 0}));
  const bool exists = std::ranges::count(graph_.nodes, selection_, &Node::place) +
                          std::ranges::count(graph_.groups, selection_, &GroupFrame::place) >
                      0;
  if (!exists) selection_ = -1;
  update();
}

void GraphView::setThumbnails(std::map<std::string, QImage> byResource) {
  thumbnails_ = std::move(byResource);
  update();
}

void GraphView::setTimes(std::map<std::string, Milliseconds> byPass) { times_ = std::move(byPass); }

void GraphView::setShown(const std::string& resource) {
  if (std::exchange(shown_, resource) != resource) update();
}

void GraphView::select(int place) {
  selection_ = place;
  update();
  Q_EMIT selected();
}

void GraphView::paintNode(QPainter& painter, const Node& node) const {
  const Colors& c = colors();
  const bool chosen = node.place >= 0 && node.place == selection_;
  const auto write = [&](const QRectF& box, Qt::Alignment side, const QString& text, const QColor& color) {
    painter.setPen(color);
    painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(box.width())));
  };
  painter.setOpacity(node.enabled ? 1 : 0.5);
  painter.setPen(QPen(chosen ? c.accent : node.troubled ? c.warning : c.border, chosen ? 2 : 1));
  painter.setBrush(node.place < 0 ? c.window : c.raised);
  painter.drawRoundedRect(node.box, 7, 7);
  const QRectF title(node.box.x() + 8, node.box.y() + 2, node.box.width() - 16, 21);
  write(title, Qt::AlignLeft, node.title, node.shows == shown_ ? c.accent : c.text);

  const QRectF frame = node.thumbnail();
  painter.fillRect(frame, c.backdrop);
  if (const auto picture = thumbnails_.find(node.shows); picture != thumbnails_.end()) {
    QRectF fitted({}, QSizeF(picture->second.size()).scaled(frame.size(), Qt::KeepAspectRatio));
    fitted.moveCenter(frame.center());
    painter.drawImage(fitted, picture->second);
  } else {
    write(frame, Qt::AlignHCenter, qt(node.shows), c.muted);
  }
  const QRectF figures(title.x(), frame.bottom() + 1, title.width(), 16);
  const auto time = times_.find(node.label);
  const QString cost = time != times_.end() && time->second.count() > 0 ? timeText(time->second) : "";
  write(figures, Qt::AlignRight, cost, c.text);
  write(figures.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(cost), 0), Qt::AlignLeft, node.note, c.muted);

  for (const Socket& socket : node.sockets) {
    const QRectF half(socket.output ? title.center().x() : title.x() + 2, socket.at.y() - 8, title.width() / 2 - 2, 16);
    if (node.place >= 0) write(half, socket.output ? Qt::AlignRight : Qt::AlignLeft, qt(socket.port.name), c.muted);
    painter.setPen(QPen(c.base, 1.5));
    painter.setBrush(socket.output ? c.accent : c.type);
    painter.drawEllipse(socket.at, 5.5, 5.5);
  }
  painter.setOpacity(1);
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
  const Colors& c = colors();
  QPainter painter(this);
  painter.fillRect(rect(), c.base);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  for (const GroupFrame& group : graph_.groups) {
    painter.setPen(group.place == selection_ ? c.accent : c.border);
    painter.drawRoundedRect(group.box, 9, 9);
    painter.setPen(c.muted);
    painter.drawText(group.box.adjusted(10, 1, -10, 0), Qt::AlignTop | Qt::AlignLeft, group.title);
  }
  for (const Wire& wire : graph_.wires)
    painter.strokePath(wire.path, QPen(c.type, 1.6, wire.fedBack ? Qt::DashLine : Qt::SolidLine));
  for (const Node& node : graph_.nodes) paintNode(painter, node);
  if (dragged_)
    painter.strokePath(dragged_->output ? curveBetween(dragged_->at, pointer_) : curveBetween(pointer_, dragged_->at),
                       QPen(c.accent, 2));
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
  const std::optional<Socket> socket = socketAt(help->pos());
  const QString tip = !socket ? QString()
                              : QString("%1 %2 holds '%3'.\n%4")
                                    .arg(socket->type, qt(socket->port.name), qt(socket->resource),
                                         socket->output ? "Drag to an input to connect it."
                                                        : "Drag to an output to connect it, or away to disconnect it.");
  QToolTip::showText(help->globalPos(), asTip(tip.trimmed()), this);
  return true;
}

void GraphView::activate(const Node& node) {
  select(node.place);
  Q_EMIT activated(Node(node));
  setFocus();
}

void GraphView::mousePressEvent(QMouseEvent* event) {
  pointer_ = event->position();
  if (event->button() == Qt::LeftButton) dragged_ = socketAt(pointer_);
  if (dragged_) return;
  const auto node = std::ranges::find_if(graph_.nodes, [&](const Node& each) { return each.box.contains(pointer_); });
  if (node != graph_.nodes.end()) return event->button() == Qt::LeftButton ? activate(*node) : select(node->place);
  int place = -1;
  for (const GroupFrame& group : graph_.groups) place = group.box.contains(pointer_) ? group.place : place;
  select(place);
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  if (dragged_) update();
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Socket> start = std::exchange(dragged_, {});
  const std::optional<Socket> end = socketAt(event->position());
  update();
  if (!start || (end && end->port == start->port)) return;
  if (!end) {
    if (!start->output) Q_EMIT disconnected(start->port);
  } else if ((end->output && !start->output) || end->port.pass < 0) {
    if (start->port.pass >= 0) Q_EMIT connected(end->port, start->port);
  } else {
    Q_EMIT connected(start->port, end->port);
  }
}

void GraphView::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) return QWidget::keyPressEvent(event);
  const int place = std::max(selection_ + (event->key() == Qt::Key_Left ? -1 : 1), 0);
  if (const auto node = std::ranges::find(graph_.nodes, place, &Node::place); node != graph_.nodes.end())
    return activate(*node);
  if (std::ranges::count(graph_.groups, place, &GroupFrame::place) > 0) select(place);
}

}  // namespace kiln::gui
