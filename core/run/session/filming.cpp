#include "core/run/session/filming.h"

#include <set>

#include "core/base/files/files.h"
#include "core/data/display/display.h"

namespace kiln {

SceneArrays readScene(Worker& worker, const Plan& plan, const std::string& shown, const View& view,
                      const Deadline& deadline) {
  const auto read = [&](const std::string& name) {
    return plan.find(name) != nullptr ? worker.read(name, deadline).array : Array{};
  };
  if (view.mode != ViewMode::Mesh) return {read(shown), read(view.colors)};
  return {read(shown), read(view.colors), read(view.indices), read(view.normals)};
}

bool isMadeToBeLookedAt(const std::string& path) {
  static const std::set<std::string> kExtensions{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".mp4", ".webm", ".gif"};
  return kExtensions.contains(extensionOf(path));
}

Array Filming::frameOf(const SceneArrays& arrays) {
  const Scene scene = sceneOf(arrays, view_);
  const Camera camera = camera_ ? *camera_ : cameraFor(scene);
  if (hasExtent(scene)) camera_ = camera;
  return arrayOf(drawScene(scene, camera, 1280, 720));
}

}  // namespace kiln
