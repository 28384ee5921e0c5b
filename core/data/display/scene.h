// Whatever is shown in three dimensions: points, a mesh or a volume.
#pragma once

#include <variant>

#include "core/data/display/mesh.h"
#include "core/data/display/volume.h"

namespace kiln {

using Scene = std::variant<Cloud, Mesh, Volume>;

// Throws an Error if the arrays do not suit the view's mode.
Scene sceneOf(const SceneArrays& arrays, const View& view);

// One that frames it.
Camera cameraFor(const Scene& scene);
// Whether it has any size to frame. A simulation's points may all start in one place.
bool hasExtent(const Scene& scene);

Picture drawScene(const Scene& scene, const Camera& camera, int width, int height);

}  // namespace kiln
