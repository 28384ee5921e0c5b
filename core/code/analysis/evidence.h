// Turns what a walk over a kernel's body sees into the Usage of its arguments.
#pragma once

#include "core/code/analysis/trace.h"

namespace kiln {

enum class Access { Read, Write, Both };

enum class Division { Whole, Remainder, Real };

class Evidence {
public:
  explicit Evidence(Kernel& kernel) : kernel_(kernel), unpacked_(kernel.arguments.size()) {}

  Usage& usageOf(int argument) { return kernel_.arguments.at(argument).usage; }

  // `address` points into an argument.
  void touch(const Trace& address, Access access, int loopDepth);
  void add(const Trace& left, const Trace& right);
  void compare(const Trace& index, const Trace& bound, bool inLoopCondition);
  void divide(const Trace& whole, const Trace& divisor, Division kind);
  // `shifts` are Trace::kShift8 and kShift16, applied to a value that was loaded from `argument`.
  void unpack(int argument, unsigned shifts);

private:
  Kernel& kernel_;
  std::vector<unsigned> unpacked_;
};

}  // namespace kiln
