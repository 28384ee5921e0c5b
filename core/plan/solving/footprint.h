// What all the accesses to one buffer come to.
#pragma once

#include "core/plan/solving/probe.h"

namespace kiln::solving {

struct Footprint {
  bool isReached = false;
  bool isBounded = true;
  bool isWritten = false;
  bool usesArguments = false;
  double lowest = 0;
  double end = 0;
  double certainLowest = 0;  // of the accesses that depend on no data
  double certainEnd = 0;
  double touched = 0;  // about how many distinct bytes
  std::vector<Reach> reaches;
  Reach widest;  // the one that touches the most

  bool isKnown() const { return isReached && isBounded; }
  double density() const { return touched / (end - lowest); }
  // Whether each work-item has a place of its own, as opposed to one for each group or datum.
  bool followsItems() const;
  bool followsData() const;
  // Whether some work-items write what others do, with no atomic function.
  bool writesOverlap() const;
  // Whether a loop that should step over a whole work-group lands on other items' places, as in a group that is too
  // wide.
  bool stepsWithinItsGroup() const;
  bool readsPastItsWrites() const;
  // Whether work-items swap their cells with others, which then swap them back, as in a mirror over the whole picture.
  bool swapsTwice() const;
  // Whether it goes along a column or a diagonal of the matrix, or along its borders.
  bool walksLinesOf(const Arrangement& matrix) const;
  bool leavesOnlyARimOf(const Arrangement& grid) const;
  // Whether it reads every so many pixels of as many rows, all over the picture.
  bool samplesEvenly(const Arrangement& picture) const;
  // Whether some access takes the rows to be of another length.
  bool isAskewIn(const Arrangement& arrangement, int dimensions) const;
};

// About how many distinct bytes an access comes to, if it takes `bytesEach` at each place.
double bytesTouchedBy(const Reach& reach, double bytesEach);

// One for each of the puzzle's buffers.
std::vector<Footprint> footprintsOf(const Puzzle& puzzle, const std::vector<Reach>& reaches);

}  // namespace kiln::solving
