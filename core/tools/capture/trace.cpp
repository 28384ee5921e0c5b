#include "core/tools/capture/trace.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace kiln {
namespace {

constexpr std::size_t kMostRanges = 100;

nlohmann::json eventOf(const TracedCommand& command, std::int64_t origin) {
  const journal::Queued& queued = command.queued;
  const auto microseconds = [](std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
  nlohmann::json details = nlohmann::json::object();
  if (queued.kind != journal::CommandKind::Build) details["bytes"] = queued.bytes;
  if (queued.kind == journal::CommandKind::Launch)
    details.update({{"launch", command.launch}, {"global", queued.global}, {"local", queued.local}});
  if (!command.finished) details["unfinished"] = true;
  if (command.finished && command.finished->wasRefused) details["refused"] = true;
  return {{"name", queued.name},
          {"cat", std::array{"launch", "transfer", "build"}.at(static_cast<std::size_t>(queued.kind))},
          {"ph", "X"},
          {"ts", microseconds(command.start() - origin)},
          {"dur", microseconds(command.end() - command.start())},
          {"pid", queued.process},
          {"tid", queued.queue},
          {"args", details}};
}

}  // namespace

void CommandTrace::add(const journal::Queued& queued) {
  Open& open = open_[queued.id] = {{queued}};
  if (queued.kind == journal::CommandKind::Launch) {
    KernelTotal& kernel = kernels_[queued.name];
    kernel.name = queued.name;
    kernel.bytes += queued.bytes;
    open.command.launch = ++kernel.launches;
    if (kernel.ranges.size() < kMostRanges) kernel.ranges.emplace(queued.global, queued.local);
  }
  if (commands_.size() == kMostCommands) {
    ++leftOut_;
    return;
  }
  open.place = commands_.size();
  commands_.push_back(open.command);
}

void CommandTrace::add(const journal::Finished& finished) {
  const auto node = open_.extract(finished.id);
  if (node.empty()) return;
  const auto& [command, place] = node.mapped();
  if (place) commands_[*place].finished = finished;
  if (command.queued.kind != journal::CommandKind::Launch) return;
  KernelTotal& kernel = kernels_[command.queued.name];
  kernel.time += std::chrono::nanoseconds(finished.end - finished.start);
  ++kernel.ended;
}

std::vector<KernelTotal> CommandTrace::kernels() const {
  std::vector<KernelTotal> all;
  all.reserve(kernels_.size());
  for (const auto& [name, kernel] : kernels_) all.push_back(kernel);
  std::ranges::stable_sort(all, std::greater(), &KernelTotal::time);
  return all;
}

std::vector<TracedCommand> CommandTrace::unfinishedLaunches() const {
  std::vector<TracedCommand> launches;
  for (const auto& [id, open] : open_) {
    if (open.command.queued.kind == journal::CommandKind::Launch) launches.push_back(open.command);
  }
  std::ranges::sort(launches, {}, &TracedCommand::start);
  return launches;
}

std::string CommandTrace::json() const {
  const std::int64_t origin =
      commands_.empty() ? 0 : std::ranges::min_element(commands_, {}, &TracedCommand::start)->start();
  std::string text = R"({"displayTimeUnit": "ms", "traceEvents": [)";
  // One at a time, since a tree of them all would take gigabytes.
  for (const TracedCommand& command : commands_) {
    text += &command == commands_.data() ? "\n" : ",\n";
    text += eventOf(command, origin).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  return text + "\n]}\n";
}

std::string describeRanges(const KernelTotal& kernel) {
  const auto& [global, local] = *kernel.ranges.rbegin();
  const std::string largest = describe(global) + (local.empty() ? "" : " in " + describe(local));
  if (kernel.ranges.size() == 1) return largest;
  return largest + ", and " + std::to_string(kernel.ranges.size() - 1) +
         (kernel.ranges.size() == kMostRanges ? " or more" : " more");
}

}  // namespace kiln
