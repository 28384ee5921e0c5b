// Draws a 3-D resource as a glowing fog, on the host.
#pragma once

#include <vector>

#include "core/base/model/array.h"
#include "core/base/model/view.h"
#include "core/data/display/space.h"

namespace kiln {

// It is centred on the origin, and its longest side is 2. Row 0 is at the top, and slice 0 at the front.
struct Volume {
  using Voxel = std::array<float, 4>;  // red, green and blue, each times the density, and then the density
  Extent extent;
  std::vector<Voxel> voxels;
};

// One number is a density, over the view's range or else its own, and picks its colour from a ramp. Of four numbers,
// the last is the density, and of two or three the greatest. Throws an Error if `values` has no depth.
Volume volumeOf(const Array& values, const View& view);

Picture drawVolume(const Volume& volume, const Camera& camera, int width, int height);

}  // namespace kiln
