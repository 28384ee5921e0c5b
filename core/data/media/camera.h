// The machine's camera as a video whose every frame is the latest; private to this folder.
#pragma once

#include "core/data/media/video.h"

namespace kiln {

std::unique_ptr<FrameReader> openCamera();

}  // namespace kiln
