// Writes the frames of the user's work to a video or to numbered images, as the viewer would show them.
#pragma once

#include "core/base/files/guard.h"
#include "core/data/display/points.h"
#include "core/run/live/worker_pool.h"
#include "core/run/session/timeline.h"

namespace kiln::gui {

struct Recording {
  Request request;
  std::shared_ptr<Inputs> inputs;
  std::string path;
  Timeline timeline;
  Seconds frameLimit{};
  Camera camera;  // for a view in three dimensions
  FilesRead reads;
};

// Blocks, on an Engine of its own, and tells `progress` how many frames are done. Returns the warnings.
Diagnostics record(const Recording& recording, const std::stop_token& stop, const std::function<void(int)>& progress);

}  // namespace kiln::gui
