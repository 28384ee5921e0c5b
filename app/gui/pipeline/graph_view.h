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
  double zoom() const { return zoom_; }
  // What is under `about` stays there.
  void setZoom(double zoom, const QPointF& about = {});

Q_SIGNALS:
  void selected();
  void activated(const kiln::gui::Node& node);
  void connected(const kiln::Port& from, const kiln::Port& to);
  void disconnected(const kiln::Port& port);
  void nodeDragged(const std::string& key, const kiln::NodePlace& place);
  // The view is to scroll so that its contents move by that much.
  void panned(const QPoint& pixels);
  void typed(const QString& text);

protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  struct HeldNode {
    std::string key;
    QPointF grip;  // from its corner
  };

  void fitToGraph();
  std::optional<Socket> socketAt(const QPointF& point) const;
  void paintNode(QPainter& painter, const Node& node) const;
  void activate(const Node& node);

  Graph graph_;
  std::map<std::string, QImage> thumbnails_;
  std::map<std::string, Milliseconds> times_;
  std::string shown_;
  int selection_ = -1;
  std::optional<Socket> dragged_;
  QPointF pointer_;  // in the graph's own units
  double zoom_ = 1;
  std::optional<HeldNode> held_;
  QPoint pressedOnScreen_;  // or where a pan has got to
  bool hasLeftThePress_ = false;
};

}  // namespace kiln::gui
