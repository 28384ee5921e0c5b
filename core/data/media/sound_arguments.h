// How ffmpeg is told of a sound; private to this folder.
#pragma once

#include "core/data/media/sound.h"

namespace kiln {

// They make `path` an input. Throws if there is no such sound.
std::vector<std::string> soundInputArguments(const std::string& path);
// They make the track of input number `input` the output's sound.
std::vector<std::string> soundTrackArguments(const SoundTrack& track, int input);

}  // namespace kiln
