// Finds the numbers that make an index step as an array file's axes do. It looks at no bound and no range, so it can
// settle the many sides of a layer or a batch before the search has to get the rest right.
#pragma once

#include "core/plan/solving/probe.h"

namespace kiln::solving {

struct StrideMatch {
  Choice choice;
  std::vector<std::size_t> unsettled;  // the open parameters that no stride depends on
};

// The best first. `open` lists the parameters that may change.
std::vector<StrideMatch> matchStrides(const Puzzle& puzzle, Probe& probe, const std::vector<std::size_t>& open,
                                      const Choice& from);

}  // namespace kiln::solving
