// Sound, through the ffmpeg program: from a file, from Kiln's own beat or from the microphone, and to the speakers.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/ipc/deadline.h"
#include "core/base/model/live_sources.h"

namespace kiln {

// Mixed to mono. Full scale is 1.
struct SoundSamples {
  int rate = 0;  // in a second
  std::vector<float> values;
};

// Any threads may use it at once.
class Sound {
public:
  // A file is decoded now. Throws an Error that names it.
  static std::shared_ptr<const Sound> open(const std::string& path, const Deadline& deadline);
  virtual ~Sound() = default;

  // The `count` samples that end at `seconds`. Outside a file there is silence, and a microphone gives its latest.
  virtual SoundSamples endingAt(double seconds, std::size_t count, const Deadline& deadline) const = 0;
};

// A sound as it goes with the clock, from some moment on.
struct SoundTrack {
  std::string path;
  double start = 0;  // on the clock, in seconds
  std::optional<Loop> loop;
  double seconds = 0;  // 0: until it ends

  // A microphone is neither played back nor recorded.
  bool isAudible() const { return !path.empty() && path != kMicrophone; }
};

// Plays it on the default sound device, until it ends or the deadline is over.
void playSound(const SoundTrack& track, const Deadline& deadline);

}  // namespace kiln
