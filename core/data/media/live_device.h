// A microphone or a camera, read by ffmpeg for as long as somebody keeps asking; private to this folder.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "core/data/media/ffmpeg.h"

namespace kiln {

// Any thread may use it. The device is let go a moment after the last question, and opened again by the next.
class LiveDevice {
public:
  // It is called once, and reads until the output ends or `arrived` returns false. It calls that after each piece.
  using Reader = std::function<void(Ffmpeg& ffmpeg, const Deadline& deadline, const std::function<bool()>& arrived)>;

  // `title` is "the camera".
  LiveDevice(std::string title, std::vector<std::string> arguments, Reader reader);

  // Returns once something has arrived since the device was opened. Throws if it cannot be read.
  void demand(const Deadline& deadline);

private:
  enum class Phase { Closed, Opening, Open };

  void read(const std::stop_token& stop);
  bool noteArrival();

  const std::string title_;
  const std::vector<std::string> arguments_;
  const Reader reader_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Phase phase_ = Phase::Closed;
  std::optional<std::string> failure_;  // that nobody has been told of
  std::chrono::steady_clock::time_point lastDemand_;
  std::jthread thread_;
};

}  // namespace kiln
