// How badly a launch fits its buffers. A cost of 1 is about one good reason to doubt it.
#pragma once

#include "core/plan/solving/footprint.h"

namespace kiln::solving {

// What is wrong with the way a buffer of a known size is used.
struct Flaws {
  bool overruns = false;
  bool isAskew = false;
  double shareUsed = 1;
};

Flaws flawsOf(const Footprint& footprint, const Arrangement& arrangement, int dimensions);

struct Assessment {
  Choice choice;  // with every global size a number
  std::vector<Footprint> footprints;
  double misfit = 0;
  double departure = 0;             // the cost of differing from what names and types suggest
  double oddness = 0;               // the cost of sides that are 0 or 1, and of outputs of a surprising size
  bool hasUnexplainedSide = false;  // it is no measure of any array file
  double unlikeliness() const { return departure + oddness; }
  double cost() const { return misfit + departure + oddness; }
};

// Nothing for a launch that the device would refuse.
std::optional<Assessment> assess(const Puzzle& puzzle, Probe& probe, const Choice& choice);

// Whether all that is wrong with it is that the kernel steps a little past the ends of its buffers.
// They would hold it all if they were `mostGrowth` times as long.
bool merelyOverruns(const Puzzle& puzzle, const Assessment& assessment, double mostGrowth = 1.5);

bool leavesDataUnusedOrOverruns(const Puzzle& puzzle, const Assessment& assessment);

// Whether each output is written but for a border, which is as wide before as after.
bool writesOnlyTheInside(const Puzzle& puzzle, const Assessment& assessment);

// Whether it can hardly be what the kernel's author meant, as opposed to leaving a part of a buffer alone.
bool isPlainlyWrong(const Puzzle& puzzle, const Assessment& assessment);

// Whether the user's data is as large as the host code's, or else is all used and never left.
bool suitsGivenBuffers(const Puzzle& puzzle, const Assessment& assessment);

// Past this, an index is a fault and not a size.
constexpr double kAbsurdBytes = 1 << 30;

}  // namespace kiln::solving
