// What it costs to differ from the launch that names and types suggest.
#pragma once

#include "core/plan/solving/puzzle.h"

namespace kiln::solving {

// On the scale of misfit.h.
double departureOf(const Puzzle& puzzle, const Choice& choice);

// Changes that surprise nobody: a result that is halved or smaller by a window, and a window's step of 1 or 2.
bool isAFilteredSide(const Puzzle& puzzle, const Choice& choice, std::size_t parameter);
bool isAUsualStep(const Parameter& parameter, double number);

}  // namespace kiln::solving
