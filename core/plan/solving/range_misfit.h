// How badly the global and the local size suit a kernel, apart from what they make it touch.
#pragma once

#include "core/plan/solving/misfit.h"

namespace kiln::solving {

// `probe` has the assessment's choice loaded.
double misfitOfRanges(const Puzzle& puzzle, Probe& probe, const Assessment& assessment);

// By a global id that runs through several of them.
bool indexesLocalMemoryAcrossGroups(const Puzzle& puzzle, const Assessment& assessment);

// Whether the search has come to a range with far more work-items than any buffer has elements.
bool farOutnumbersItsData(const Puzzle& puzzle, Probe& probe, const Assessment& assessment);

// A kernel that gives each group a row fits a matrix as one long row too.
bool takesAMatrixForOneRow(const Puzzle& puzzle, const Assessment& assessment);

}  // namespace kiln::solving
