// Moving pictures: video files through the ffmpeg program, and numbered images ("frame%04d.png").
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/files/guard.h"
#include "core/base/ipc/deadline.h"
#include "core/base/model/array.h"
#include "core/data/media/sound.h"

namespace kiln {

// Whether `path` names a video file, numbered images or the camera.
bool isMoving(const std::string& path);
// The files that a name with a number's place stands for, in order; none for any other name.
std::vector<std::string> numberedImages(const std::string& path);

// Throws now what writing that many frames to `path` would throw on the way, because of files that are there already.
void checkRecording(const std::string& path, int frames, const Guard& guard);

// Any thread may use these classes, one at a time. Both throw Error; without ffmpeg it says what to install.
class FrameReader {
public:
  using ReadImage = std::function<Array(const std::string& path, const Deadline& deadline)>;

  // Numbered images are decoded by `readImage`, or in this process without one.
  static std::unique_ptr<FrameReader> open(const std::string& path, const Deadline& deadline = {},
                                           ReadImage readImage = {});
  virtual ~FrameReader() = default;
  // Frame `index` of the file, from 0; past the end it starts again. Reading in order is fastest.
  virtual Array frame(int index, const Deadline& deadline = {}) = 0;
};

class FrameWriter {
public:
  // `guard` holds for the video, or for each numbered image. Those and a GIF have no sound.
  static std::unique_ptr<FrameWriter> open(const std::string& path, double fps, const Guard& guard = {},
                                           const SoundTrack& sound = {});
  // Without `finish` a video is abandoned, and an older file of its name stays as it was.
  virtual ~FrameWriter() = default;
  virtual void add(const Array& frame) = 0;
  virtual void finish() = 0;
};

}  // namespace kiln
