// Paints a pipeline's graph, and turns clicks and drags on it into wishes.
#pragma once

#include <QImage>
#include <QWidget>

#include "app/gui/pipeline/graph.h"

namespace kiln::gui {

class GraphView : public QWidget {
  Q_OBJECT
public:
  GraphView();

  void setGraph(Graph graph);
  const Graph& graph() const { return graph_; }
  void setThumbnails(std::map<std::string, QImage> byResource);
  const std::map<std::string, QImage>& thumbnails() const { return thumbnails_; }
  void setTimes(std::map<std::string, Milliseconds> byPass);
  void setShown(const std::string& resource);
  // The place of a pass or a group, or -1.
  int selection() const { return selection_; }
  void select(int place);

Q_SIGNALS:
  void selected();
  void activated(const kiln::gui::Node& node);
  void connected(const kiln::Port& from, const kiln::Port& to);
  void disconnected(const kiln::Port& port);

protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  std::optional<Socket> socketAt(const QPointF& point) const;
  void paintNode(QPainter& painter, const Node& node) const;
  void activate(const Node& node);

  Graph graph_;
  std::map<std::string, QImage> thumbnails_;
  std::map<std::string, Milliseconds> times_;
  std::string shown_;
  int selection_ = -1;
  std::optional<Socket> dragged_;
  QPointF pointer_;
};

}  // namespace kiln::gui
