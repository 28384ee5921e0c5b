// What a program's OpenCL commands were, and when they ran.
#pragma once

#include <map>
#include <set>

#include "core/base/journal/records.h"
#include "core/base/model/frame.h"
#include "core/base/model/plan.h"

namespace kiln {

struct TracedCommand {
  journal::Queued queued;
  std::optional<journal::Finished> finished;
  std::size_t launch = 0;  // from 1, among its kernel's

  std::int64_t start() const { return finished ? finished->start : queued.time; }
  std::int64_t end() const { return finished ? finished->end : queued.time; }
};

struct KernelTotal {
  std::string name;
  std::size_t launches = 0;
  Milliseconds time{};
  std::size_t ended = 0;                     // the launches that `time` is of
  std::size_t bytes = 0;                     // of the buffers and images of all its launches
  std::set<std::pair<Range, Range>> ranges;  // global and local; only the first few
};

class CommandTrace {
public:
  // Beyond so many, commands are only added up.
  static constexpr std::size_t kMostCommands = 1'000'000;

  void add(const journal::Queued& queued);
  void add(const journal::Finished& finished);

  const std::vector<TracedCommand>& commands() const { return commands_; }
  std::size_t commandsLeftOut() const { return leftOut_; }
  // The longest first.
  std::vector<KernelTotal> kernels() const;
  // The launches that were never seen to end, in the order that they were queued.
  std::vector<TracedCommand> unfinishedLaunches() const;
  // In Chrome's trace format.
  std::string json() const;

private:
  struct Open {
    TracedCommand command;
    std::optional<std::size_t> place;  // in `commands_`
  };

  std::vector<TracedCommand> commands_;
  std::map<journal::CommandId, Open> open_;
  std::map<std::string, KernelTotal> kernels_;
  std::size_t leftOut_ = 0;
};

// "640×480 in 16×16", and how many others there are.
std::string describeRanges(const KernelTotal& kernel);

}  // namespace kiln
