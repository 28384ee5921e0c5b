// Gives the launches of a plan shadows that run a traced copy of their code.
#pragma once

#include "core/base/model/traced_program.h"
#include "core/run/instrument/copy.h"

namespace kiln {

struct TracedCopy {
  std::shared_ptr<const TracedProgram> tables;  // without the text
  int program = 0;                              // the copy, among the plan's
};

// Adds to `plan` a copy of its `program` for those kernels, and builds it. Throws an Error that says why, if it cannot.
TracedCopy addTracedCopy(Plan& plan, int program, const std::vector<std::string>& kernels, TraceAim aim,
                         const std::vector<Breakpoint>& breakpoints, Engine& engine, const Deadline& deadline);

// Each launch that the snapshot's frame makes, as an index into its plan's. Where only a run can tell, it makes one.
std::vector<int> launchOrderOf(const FrameSnapshot& snapshot, Engine& engine, const Deadline& whole);

// Whether the frame ends with the only run of that launch, which then need not be made for a shadow's sake.
bool endsTheFrame(const Plan& plan, int launch);

template <class Orders>
Blob bytesOfOrders(const Orders& orders) {
  return Blob::copyOf(reinterpret_cast<const std::byte*>(&orders), sizeof orders);
}

}  // namespace kiln
