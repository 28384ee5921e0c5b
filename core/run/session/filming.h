// Reads what a view in three dimensions shows, and draws it for a file.
#pragma once

#include "core/data/display/scene.h"
#include "core/run/session/worker.h"

namespace kiln {

SceneArrays readScene(Worker& worker, const Plan& plan, const std::string& shown, const View& view,
                      const Deadline& deadline);

// Such a file gets a mesh or a volume as the window draws it. Any other gets its numbers.
bool isMadeToBeLookedAt(const std::string& path);

// Draws frames of 1280×720, all from one place: the given camera, or the one that frames the first.
class Filming {
public:
  explicit Filming(View view, const std::optional<Camera>& camera = {}) : view_(std::move(view)), camera_(camera) {}

  Array frameOf(const SceneArrays& arrays);

private:
  View view_;
  std::optional<Camera> camera_;
};

}  // namespace kiln
