// Notes what a frame does, as steps that need neither its script nor its counters.
#pragma once

#include "core/base/model/plan.h"

namespace kiln {

class Tracer {
public:
  explicit Tracer(std::size_t passes) : listed_(passes), ranges_(passes) { trace_.widest.resize(passes); }

  // `pass` is its place among the plan's launches.
  void add(int pass, const Launch& launch);
  void add(const Step& transfer);
  const FrameTrace& trace() const { return trace_; }

private:
  FrameTrace trace_;
  std::vector<int> listed_;              // by pass
  std::vector<std::set<Range>> ranges_;  // by pass: those that are listed
};

}  // namespace kiln
