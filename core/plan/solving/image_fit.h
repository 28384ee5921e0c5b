// Fits a launch to the coordinates at which a kernel touches its images. In the puzzle, each side of an image is a list
// of pixels. A sampler makes any read safe, so unlike a buffer's overrun, only an exact fit counts as evidence.
#pragma once

#include "core/plan/solving/puzzle.h"

namespace kiln::solving {

// With the open numbers that take a loop just across an image of the user's, as the inner side of a product does.
Choice withLoopsAcrossImages(const Puzzle& puzzle);

struct ImageFit {
  Sides global{1, 1, 1};
  bool readsByArguments = false;  // as where a coordinate is clamped to a width that is passed in
  std::vector<double> sides;      // for each buffer: of an output, else 0
};

// The 2-D range that reads each input once, and the outputs that hold what it writes. Nothing if the inputs disagree,
// or if the coordinates do not move evenly with the ids. Several work-items may share a pixel only if `mayEnlarge`.
std::optional<ImageFit> fitRangeToImages(const Puzzle& puzzle, const Choice& choice, bool mayEnlarge);

}  // namespace kiln::solving
