#include "app/gui/pipeline/graph.h"

#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

constexpr double kNodeWidth = 128;
constexpr double kGap = 44;
constexpr double kTop = 36;
constexpr double kSocketsFrom = 108;
constexpr double kSocketPitch = 17;

QString noteOf(const Pass& pass) {
  QStringList words;
  if (!pass.enabled) words << "bypassed";
  if (pass.once) words << "once";
  if (!pass.repeat.empty() && pass.repeat != "1") words << "×" + qt(pass.repeat);
  return words.join(' ');
}

QString originOf(const Settings& said) {
  if (said.file) return fileNameOf(said.file->text);
  return said.hasContents() ? "computed" : "empty";
}

class Layouter {
public:
  Layouter(const Binding& binding, const std::map<std::string, NodePlace>& moved) : binding_(binding), moved_(moved) {}

  Graph run(const std::vector<Pass>& passes) {
    for (const PassBinding& pass : binding_.passes) {
      for (const ArgumentBinding& argument : pass.arguments) {
        if (argument.role == Role::Output) sourced_.insert(argument.resource);
      }
    }
    addPasses(passes, 0);
    const QRectF all = boundsOfNodesFrom(0);
    bottom_ = all.bottom();
    addWires();
    graph_.size = {all.right() + kGap / 2, bottom_ + 16 + 4 * std::min(detours_, 6)};
    return std::move(graph_);
  }

private:
  // An output. The nodes are in the order in which they run.
  struct Writer {
    QPointF at;
    const Node* node = nullptr;
  };

  QRectF boundsOfNodesFrom(std::size_t first) const {
    QRectF bounds;
    for (std::size_t i = first; i < graph_.nodes.size(); ++i) bounds |= graph_.nodes[i].box;
    return bounds;
  }

  void place(Node node) {
    const auto moved = moved_.find(node.key());
    const QPointF corner =
        moved == moved_.end() ? QPointF(x_, kTop) : QPointF(std::max(moved->second.x, 0), std::max(moved->second.y, 0));
    int inputs = 0;
    int outputs = 0;
    for (Socket& socket : node.sockets) {
      int& above = socket.output ? outputs : inputs;
      socket.at = corner + QPointF(socket.output ? kNodeWidth : 0, kSocketsFrom + 6 + kSocketPitch * above);
      ++above;
    }
    node.box = {corner, QSizeF(kNodeWidth, kSocketsFrom + kSocketPitch * std::max({inputs, outputs, 1}))};
    x_ += kNodeWidth + kGap;
    graph_.nodes.push_back(std::move(node));
  }

  void addInput(const ArgumentBinding& argument) {
    place({.title = qt(argument.resource),
           .note = originOf(argument.settings),
           .shows = argument.resource,
           .sockets = {{{-1, argument.resource}, argument.resource, {}, true}}});
  }

  void addLeaf(const Pass& pass, int where) {
    Node node{where, qt(pass.label()), noteOf(pass), pass.label()};
    const int index = leaves_++;
    node.enabled = pass.enabled;
    node.troubled = index >= static_cast<int>(binding_.passes.size());
    if (node.troubled) return place(node);
    const PassBinding& bound = binding_.passes[index];
    node.where = bound.where;
    node.enabled = bound.enabled;
    for (const ArgumentBinding& argument : bound.arguments) {
      node.troubled |= !argument.problem.empty();
      if (argument.resource.empty()) continue;
      const bool output = argument.role == Role::Output;
      if (sourced_.insert(argument.resource).second) addInput(argument);
      if (output && node.shows.empty()) node.shows = argument.resource;
      node.sockets.push_back({{index, argument.name}, argument.resource, qt(argument.type), output});
    }
    place(node);
  }

  void addPasses(const std::vector<Pass>& passes, int depth) {
    for (const Pass& pass : passes) {
      const int where = places_++;
      if (pass.passes.empty()) {
        addLeaf(pass, where);
        continue;
      }
      const std::size_t frame = graph_.groups.size();
      const double inset = std::min(depth, 2) * 4;
      graph_.groups.push_back({where, qt(pass.label()) + "  " + noteOf(pass)});
      const std::size_t firstMember = graph_.nodes.size();
      addPasses(pass.passes, depth + 1);
      graph_.groups[frame].box =
          boundsOfNodesFrom(firstMember).adjusted(inset - 14, 4 + 3 * inset - kTop, 14 - inset, 6);
    }
  }

  // Round the nodes that are in the way, underneath.
  QPainterPath detour(const QPointF& from, const QPointF& to) {
    const double lane = bottom_ + 11 + 4 * (detours_++ % 6);
    const double turn = to.x() > from.x() ? 30 : 0;
    QPainterPath path(from);
    path.cubicTo(from + QPointF(22, 0), {from.x() + 22 - turn / 2, lane}, {from.x() + turn, lane});
    path.lineTo(to.x() - turn, lane);
    path.cubicTo({to.x() - 22 + turn / 2, lane}, to - QPointF(22, 0), to);
    return path;
  }

  // An input gets what was written last before it, or else last of all.
  void addWires() {
    for (const Node& node : graph_.nodes) noteOutputs(node, lastWriters_);
    for (const Node& node : graph_.nodes) {
      for (const Socket& socket : node.sockets) {
        if (!socket.output) addWiresTo(node, socket);
      }
      noteOutputs(node, earlierWriters_);
    }
  }

  static void noteOutputs(const Node& node, std::map<std::string, Writer>& writers) {
    for (const Socket& socket : node.sockets) {
      if (socket.output) writers[socket.resource] = {socket.at, &node};
    }
  }

  bool isClear(const QPainterPath& wire) const {
    return std::ranges::none_of(graph_.nodes, [&](const Node& node) {
      return QPainterPathStroker().createStroke(wire).intersects(node.box.adjusted(4, 0, -4, 0));
    });
  }

  void addWiresTo(const Node& reader, const Socket& input) {
    const bool writtenEarlier = earlierWriters_.contains(input.resource);
    if (writtenEarlier) {
      const QPointF from = earlierWriters_[input.resource].at;
      const QPainterPath direct = curveBetween(from, input.at);
      graph_.wires.push_back({isClear(direct) ? direct : detour(from, input.at)});
    }
    // What is kept from frame to frame comes back to its first reader.
    const Resource* resource = binding_.plan ? binding_.plan->find(input.resource) : nullptr;
    const bool carried = resource != nullptr && resource->keep && fedBack_.insert(input.resource).second;
    const Writer last = lastWriters_[input.resource];
    const bool writtenLater = last.node != nullptr && last.node >= &reader;
    if (writtenLater && (carried || !writtenEarlier)) graph_.wires.push_back({detour(last.at, input.at), true});
  }

  const Binding& binding_;
  const std::map<std::string, NodePlace>& moved_;
  std::map<std::string, Writer> lastWriters_, earlierWriters_;  // by resource
  Graph graph_;
  std::set<std::string> sourced_, fedBack_;
  int places_ = 0, leaves_ = 0, detours_ = 0;
  double x_ = 26, bottom_ = 0;
};

}  // namespace

QPainterPath curveBetween(const QPointF& from, const QPointF& to) {
  const QPointF pull(std::max(std::abs(to.x() - from.x()) / 2, 16.0), 0);
  QPainterPath path(from);
  path.cubicTo(from + pull, to - pull, to);
  return path;
}

Graph layOut(Preset preset, const Binding& binding) {
  if (!binding.passes.empty()) makePipeline(preset, binding.passes[0].kernel);
  return Layouter(binding, preset.graph).run(preset.passes);
}

}  // namespace kiln::gui
