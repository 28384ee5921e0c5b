#include "core/data/media/live_device.h"

#include <utility>

namespace kiln {

LiveDevice::LiveDevice(std::string title, std::vector<std::string> arguments, Reader reader)
    : title_(std::move(title)), arguments_(std::move(arguments)), reader_(std::move(reader)) {}

void LiveDevice::demand(const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  lastDemand_ = std::chrono::steady_clock::now();
  while (phase_ != Phase::Open) {
    if (failure_) throw Error("Cannot read " + title_ + ": " + *std::exchange(failure_, {}) + ".");
    if (phase_ == Phase::Closed) {
      phase_ = Phase::Opening;
      thread_ = std::jthread([this](const std::stop_token& stop) { read(stop); });
    }
    const auto hasAnswered = [this] { return phase_ != Phase::Opening; };
    if (!changed_.wait_for(lock, deadline.stop, deadline.timeLeft(std::chrono::hours(1)), hasAnswered))
      deadline.check("Opening " + title_);
    lastDemand_ = std::chrono::steady_clock::now();
  }
}

// Returns whether to go on.
bool LiveDevice::noteArrival() {
  constexpr std::chrono::seconds kLinger(2);
  const std::lock_guard lock(mutex_);
  const bool isFirst = std::exchange(phase_, Phase::Open) == Phase::Opening;
  if (isFirst) lastDemand_ = std::chrono::steady_clock::now();
  changed_.notify_all();
  return std::chrono::steady_clock::now() - lastDemand_ < kLinger;
}

void LiveDevice::read(const std::stop_token& stop) {
  std::optional<std::string> failure;
  try {
    Ffmpeg ffmpeg("ffmpeg", arguments_, "Reading " + title_);
    bool isWanted = true;
    reader_(ffmpeg, {stop}, [&] { return isWanted = noteArrival() && !stop.stop_requested(); });
    if (isWanted) {
      ffmpeg.finish({stop});
      failure = "it has stopped";
    }
  } catch (const Error& error) {
    failure = error.what();
  }
  const std::lock_guard lock(mutex_);
  failure_ = failure;
  phase_ = Phase::Closed;
  changed_.notify_all();
}

}  // namespace kiln
