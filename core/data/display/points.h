// Draws a buffer of positions as a cloud of glowing points.
#pragma once

#include <vector>

#include "core/base/model/array.h"
#include "core/base/model/view.h"
#include "core/data/display/space.h"

namespace kiln {

struct Cloud {
  struct Point {
    Vector3 position;
    Vector3 color;
  };
  std::vector<Point> points;
  std::size_t notFinite = 0;  // left out
  // A ball that holds all but the strays.
  Vector3 centre{};
  float radius = 0;
  bool flat = false;  // every point has the same z
};

// A position is the first two or three numbers of an element, or three scalars in a row. `colors` has red, green and
// blue for each point, or one number that picks from a ramp; where it has none, the ramp goes by height.
Cloud cloudOf(const Array& positions, const Array& colors);
// The same with no point left out, so that each keeps its index.
Cloud verticesOf(const Array& positions, const Array& colors);

// Frames the cloud: head on if it is flat, and otherwise from a little above and aside.
Camera cameraFor(const Cloud& cloud);

Picture drawCloud(const Cloud& cloud, const Camera& camera, int width, int height);

}  // namespace kiln
