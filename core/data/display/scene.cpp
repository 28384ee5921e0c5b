#include "core/data/display/scene.h"

namespace kiln {
namespace {

const Cloud* pointsOf(const Scene& scene) {
  const auto* mesh = std::get_if<Mesh>(&scene);
  return mesh != nullptr ? &mesh->vertices : std::get_if<Cloud>(&scene);
}

}  // namespace

Scene sceneOf(const SceneArrays& arrays, const View& view) {
  if (view.mode == ViewMode::Volume) return volumeOf(arrays.values, view);
  if (view.mode != ViewMode::Mesh) return cloudOf(arrays.values, arrays.colors);
  Mesh mesh = meshOf(arrays);
  mesh.wireframe = view.wireframe;
  return mesh;
}

Camera cameraFor(const Scene& scene) {
  const Cloud* points = pointsOf(scene);
  if (points == nullptr) return {.radius = 1.6F, .yaw = 0.5F, .pitch = 0.35F};
  Camera camera = cameraFor(*points);
  // A surface that lies level, as a landscape does, is best seen from higher up.
  if (std::holds_alternative<Mesh>(scene) && !points->flat) camera.pitch = 0.5F;
  return camera;
}

bool hasExtent(const Scene& scene) {
  const Cloud* points = pointsOf(scene);
  return points == nullptr || points->radius > 0;
}

Picture drawScene(const Scene& scene, const Camera& camera, int width, int height) {
  if (const auto* mesh = std::get_if<Mesh>(&scene)) return drawMesh(*mesh, camera, width, height);
  if (const auto* volume = std::get_if<Volume>(&scene)) return drawVolume(*volume, camera, width, height);
  return drawCloud(std::get<Cloud>(scene), camera, width, height);
}

}  // namespace kiln
