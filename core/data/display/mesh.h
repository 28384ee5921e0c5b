// Draws vertices as a lit surface, on the host, so that it needs no GPU.
#pragma once

#include <cstdint>

#include "core/data/display/points.h"

namespace kiln {

using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
  Cloud vertices;
  std::vector<Vector3> normals;  // of unit length, one for each vertex
  std::vector<Triangle> triangles;
  std::size_t leftOut = 0;  // triangles with a corner that is no vertex, or is not finite
  bool wireframe = false;
};

// Without indices the values are a grid, each cell of which is two triangles. Throws an Error if they are no grid.
Mesh meshOf(const SceneArrays& scene);

Picture drawMesh(const Mesh& mesh, const Camera& camera, int width, int height);

}  // namespace kiln
