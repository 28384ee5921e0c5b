#include "core/data/media/camera.h"

#include "core/base/model/live_sources.h"
#include "core/data/media/consent.h"
#include "core/data/media/formats.h"
#include "core/data/media/live_device.h"

namespace kiln {
namespace {

// There is one for the process, since a camera can be opened only once.
class SharedCamera {
public:
  Array latest(const Deadline& deadline) {
    device_.demand(deadline);
    const std::lock_guard lock(mutex_);
    return latest_;
  }

private:
  // The driver takes the nearest size that it has.
  static std::vector<std::string> arguments() {
    return {"-fflags", "nobuffer",    "-f",       "v4l2",       "-video_size", "640x480",
            "-i",      "/dev/video0", "-pix_fmt", "rgb24",      "-fps_mode",   "passthrough",
            "-c:v",    "pam",         "-f",       "image2pipe", "pipe:1"};
  }

  void readFrames(Ffmpeg& ffmpeg, const Deadline& deadline, const std::function<bool()>& arrived) {
    while (ffmpeg.hasOutput(deadline)) {
      keep(formats::readNetpbm([&](char* to, std::size_t size) { return ffmpeg.read(to, size, deadline); }));
      if (!arrived()) return;
    }
  }

  void keep(Array picture) {
    const std::lock_guard lock(mutex_);
    latest_ = std::move(picture);
  }

  std::mutex mutex_;
  Array latest_;
  LiveDevice device_{"the camera", arguments(), std::bind_front(&SharedCamera::readFrames, this)};
};

class CameraReader : public FrameReader {
public:
  Array frame(int /*index*/, const Deadline& deadline) override {
    static SharedCamera camera;
    return camera.latest(deadline);
  }
};

}  // namespace

std::unique_ptr<FrameReader> openCamera() {
  checkConsent(kCamera);
  return std::make_unique<CameraReader>();
}

}  // namespace kiln
