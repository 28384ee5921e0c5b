#include "core/tools/capture/trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace kiln {
namespace {

constexpr std::size_t kMostRanges = 100;

// By hand, since a tree for each of a million events would take longer than many a program.
std::string eventOf(const TracedCommand& command, std::int64_t origin) {
  const journal::Queued& queued = command.queued;
  const auto microseconds = [](std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
  std::vector<std::string> details;
  if (queued.kind != journal::CommandKind::Build) details.push_back(fmt::format(R"("bytes":{})", queued.bytes));
  if (queued.kind == journal::CommandKind::Launch)
    details.push_back(
        fmt::format(R"("launch":{},"global":{},"local":{})", command.launch, queued.global, queued.local));
  if (!command.finished) details.emplace_back(R"("unfinished":true)");
  if (command.finished && command.finished->wasRefused) details.emplace_back(R"("refused":true)");
  const std::string name = nlohmann::json(queued.name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const char* category = std::array{"launch", "transfer", "build"}.at(static_cast<std::size_t>(queued.kind));
  return fmt::format(R"({{"name":{},"cat":"{}","ph":"X","ts":{},"dur":{},"pid":{},"tid":{},"args":{{{}}}}})", name,
                     category, microseconds(command.start() - origin), microseconds(command.end() - command.start()),
                     queued.process, queued.queue, fmt::join(details, ","));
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
  for (const TracedCommand& command : commands_) {
    text += &command == commands_.data() ? "\n" : ",\n";
    text += eventOf(command, origin);
  }
  return text + "\n]}\n";
}

std::string describeRanges(const KernelTotal& kernel) {
  const auto& [global, local] = *kernel.ranges.rbegin();
  std::string largest = describe(global) + (local.empty() ? "" : " in " + describe(local));
  if (kernel.ranges.size() == 1) return largest;
  return largest + ", and " + std::to_string(kernel.ranges.size() - 1) +
         (kernel.ranges.size() == kMostRanges ? " or more" : " more");
}

}  // namespace kiln
