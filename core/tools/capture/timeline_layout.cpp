#include "core/tools/capture/timeline_layout.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr int kMostQueueLanes = 6;
constexpr int kTransferLane = kMostQueueLanes;
constexpr int kBuildLane = kMostQueueLanes + 1;

int laneOf(const journal::Queued& command) {
  if (command.kind == journal::CommandKind::Launch) return std::clamp(command.queue - 1, 0, kMostQueueLanes - 1);
  return command.kind == journal::CommandKind::Transfer ? kTransferLane : kBuildLane;
}

std::string nameOfLane(int lane, bool hasOneQueue) {
  if (lane == kTransferLane) return "Transfers";
  if (lane == kBuildLane) return "Builds";
  if (hasOneQueue) return "Launches";
  return "Queue " + std::to_string(lane + 1) + (lane == kMostQueueLanes - 1 ? "+" : "");
}

}  // namespace

TimeSpan spanOf(const CommandTrace& trace) {
  const std::vector<TracedCommand>& commands = trace.commands();
  if (commands.empty()) return {};
  return {static_cast<double>(std::ranges::min_element(commands, {}, &TracedCommand::start)->start()),
          static_cast<double>(std::ranges::max_element(commands, {}, &TracedCommand::end)->end())};
}

std::vector<TimelineLane> layOutTimeline(const CommandTrace& trace, const TimeSpan& shown, int pixels) {
  if (pixels < 1 || shown.length() <= 0) return {};
  const std::vector<TracedCommand>& commands = trace.commands();
  const auto pixelOf = [&](std::int64_t time) {
    return (static_cast<double>(time) - shown.start) / shown.length() * pixels;
  };
  const auto durationOf = [&](std::size_t command) { return commands[command].end() - commands[command].start(); };

  // By lane, and then by the pixel that a bar starts on.
  std::map<int, std::map<int, TimelineBar>> bars;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    std::map<int, TimelineBar>& lane = bars[laneOf(commands[i].queued)];
    const double from = pixelOf(commands[i].start());
    const double to = pixelOf(commands[i].end());
    if (to < 0 || from > pixels) continue;
    const int left = static_cast<int>(std::clamp(from, 0.0, pixels - 1.0));
    const int right = static_cast<int>(std::clamp<double>(std::round(to), left + 1, pixels));
    const auto [bar, isNew] = lane.try_emplace(left, TimelineBar{left, right, i});
    if (!isNew && durationOf(i) > durationOf(bar->second.command)) bar->second = {left, right, i};
  }

  const bool hasOneQueue = std::distance(bars.begin(), bars.lower_bound(kTransferLane)) == 1;
  std::vector<TimelineLane> lanes;
  for (const auto& [number, byPixel] : bars) {
    TimelineLane& lane = lanes.emplace_back(TimelineLane{nameOfLane(number, hasOneQueue)});
    for (const auto& [left, bar] : byPixel) lane.bars.push_back(bar);
  }
  return lanes;
}

}  // namespace kiln
