// Works out a side or a number from the room that the user's buffers leave, where no list of likely ones holds it.
#pragma once

#include "core/plan/solving/candidates.h"
#include "core/plan/solving/footprint.h"

namespace kiln::solving {

// With each side of the range as long as the rows, slices or whole buffers that its id goes along allow.
Choice withRangeThatFills(const Puzzle& puzzle, Probe& probe, const Choice& choice);

// The values of one parameter that make something come out even.
struct Fillings {
  Candidates ofStrides;  // a stride is that of a row or a slice
  Candidates ofAxes;     // an id or a counter goes to the end of its row or slice
  Candidates ofBuffers;  // the kernel stops just at the end of a buffer
  Candidates all() const;
};

Fillings numbersThatFill(const Puzzle& puzzle, Probe& probe, const Choice& choice, std::size_t parameter);

// With every one of `parameters` that bounds an id or a counter set so that it fills its row or slice.
Choice withBoundsThatFill(const Puzzle& puzzle, Probe& probe, Choice choice,
                          const std::vector<std::size_t>& parameters);

}  // namespace kiln::solving
