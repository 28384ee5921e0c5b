// All that one work-item did in one frame, as steps that can be visited in any order.
#pragma once

#include <span>

#include "core/run/instrument/shadowing.h"
#include "core/run/instrument/work_item.h"

namespace kiln {

struct RecordedEvent {
  std::uint32_t site = 0;
  int call = 0;  // in which it happened
  std::uint64_t address = 0;
  std::span<const std::byte> bytes;
};

// One call of a function, or one run of the kernel.
struct RecordedCall {
  int function = 0;
  int caller = -1;
  std::size_t event = 0;  // that made it
  int depth = 0;
  int run = 1;  // of the pass, in the frame
};

// The moment before a line runs.
struct RecordedStep {
  Location where;
  std::size_t event = 0;  // the events before this one have happened
  std::uint32_t site = 0;
  int call = 0;
  bool meetsCondition = false;
};

struct RecordedRun {
  WorkItem item;
  std::shared_ptr<const TracedProgram> program;
  Blob log;  // which the events' bytes lie in
  std::vector<RecordedEvent> events;
  std::vector<RecordedCall> calls;
  std::vector<RecordedStep> steps;  // each run of the kernel ends with one at its closing brace
  bool isCut = false;               // there was no room for the rest

  const TraceSite& siteOf(const RecordedEvent& event) const { return program->sites[event.site]; }
};

// Another work-item of the same pass needs no new build, unless the conditions have changed.
Instrument<RecordedRun> recordingOf(const WorkItem& item, const std::vector<Breakpoint>& breakpoints);

struct ConditionHits {
  // If a picture is shown, a uchar for each of its pixels: 1 if its work-item meets a condition.
  std::optional<Array> pixels;
  std::size_t count = 0;
  std::optional<WorkItem> first;  // row by row
};

// `pass` is as for launchNamed.
Instrument<ConditionHits> findingHits(const std::string& pass, const std::vector<Breakpoint>& breakpoints);

enum class StepMove { Into, Over, Out, ToBreakpoint };

// The step that a move from `step` leads to. If there is none, it is the run's last, or its first.
std::size_t stepAfter(const RecordedRun& run, std::size_t step, StepMove move, bool backwards,
                      const std::vector<Breakpoint>& breakpoints);

// Whether the run stops there for one of the breakpoints that it was recorded with.
bool breaksAt(const RecordedStep& step, const std::vector<Breakpoint>& breakpoints);

}  // namespace kiln
