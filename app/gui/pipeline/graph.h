// A pipeline laid out for drawing: nodes from left to right in the order in which they run, unless the user has
// moved them.
#pragma once

#include <QPainterPath>

#include "core/plan/wiring/wiring.h"

namespace kiln::gui {

struct Socket {
  Port port;
  std::string resource;
  QString type;
  bool output = false;
  QPointF at;
};

// A pass, or an input that comes from outside.
struct Node {
  int place = -1;  // as for `passAt`; -1 for an input
  QString title, note;
  std::string label;
  std::string shows;  // the resource of its thumbnail
  Location where;
  bool enabled = true;
  bool troubled = false;
  QRectF box;
  std::vector<Socket> sockets;

  // In the preset's `graph`. A pass has no colon in its name.
  std::string key() const { return place >= 0 ? label : "input:" + shows; }
  QRectF thumbnail() const { return {box.x() + 6, box.y() + 24, box.width() - 12, 64}; }
};

struct Wire {
  QPainterPath path;
  bool fedBack = false;  // it carries the last frame's result
};

struct GroupFrame {
  int place = 0;
  QString title;
  QRectF box;
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Wire> wires;
  std::vector<GroupFrame> groups;  // the outer first
  QSizeF size;
};

Graph layOut(Preset preset, const Binding& binding);
QPainterPath curveBetween(const QPointF& from, const QPointF& to);

}  // namespace kiln::gui
