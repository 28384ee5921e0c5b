// Lays a trace's commands out in lanes, with no more bars than there are pixels to show them.
#pragma once

#include "core/tools/capture/trace.h"

namespace kiln {

// In nanoseconds, as the trace has them.
struct TimeSpan {
  double start = 0;
  double end = 0;

  double length() const { return end - start; }
};

struct TimelineBar {
  int left = 0;
  int right = 0;            // past its last pixel
  std::size_t command = 0;  // its place in the trace; of commands that share a pixel, the longest
};

struct TimelineLane {
  std::string name;
  std::vector<TimelineBar> bars;
};

// From the first command's start to the last one's end.
TimeSpan spanOf(const CommandTrace& trace);

// A lane for the launches of each queue, then one for transfers and one for builds. The queues of several processes
// share lanes by their numbers.
std::vector<TimelineLane> layOutTimeline(const CommandTrace& trace, const TimeSpan& shown, int pixels);

}  // namespace kiln
