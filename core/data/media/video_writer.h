// Encodes frames as a video file; private to this folder.
#pragma once

#include "core/data/media/video.h"

namespace kiln {

std::unique_ptr<FrameWriter> writeVideo(const std::string& path, double fps, const Guard& guard,
                                        const SoundTrack& sound);

}  // namespace kiln
