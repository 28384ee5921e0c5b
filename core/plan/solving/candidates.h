// The numbers that are worth trying. They are the inputs' sides and what follows from those, and never a side less
// one, which would hide a kernel's overrun instead of reporting it. A list of row starts is the exception.
#pragma once

#include <set>

#include "core/plan/solving/puzzle.h"

namespace kiln::solving {

using Candidates = std::set<double>;

// The sides of the buffers that have a size.
Candidates sidesOf(const Puzzle& puzzle);

Candidates candidatesForNumbers(const Puzzle& puzzle, const Choice& choice);
Candidates candidatesForGlobal(const Puzzle& puzzle, const Choice& choice, int dimension);
std::vector<Sides> candidatesForLocal(const Puzzle& puzzle);

// By how much an input may be wider and higher than the output.
Candidates paddingsOf(const Puzzle& puzzle, const Choice& choice);

}  // namespace kiln::solving
