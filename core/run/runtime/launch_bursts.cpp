#include "core/run/runtime/launch_bursts.h"

#include <chrono>
#include <utility>

namespace kiln {
namespace {

constexpr std::size_t kShortBurst = 32;
constexpr std::size_t kLongBurst = 200;

const std::size_t* sidesOf(const cl::NDRange& range) { return range.dimensions() > 0 ? range.get() : nullptr; }

}  // namespace

LaunchBursts::~LaunchBursts() {
  awaitChangeFrom(Sender::Sending);
  become(Sender::Dismissed);
}

void LaunchBursts::setArgument(cl_uint index, std::span<const std::byte> bytes) {
  gathering_.arguments.push_back({gathering_.launches.size(), index, gathering_.bytes.size(), bytes.size()});
  gathering_.bytes.insert(gathering_.bytes.end(), bytes.begin(), bytes.end());
}

// Waking the sender takes a core from a CPU device, so there it is done less often.
void LaunchBursts::add(const Launch& launch) {
  const std::size_t shortestBurst = hasCoresToSpare_ ? kShortBurst : kLongBurst;
  gathering_.launches.push_back(launch);
  // While the sender is busy, the burst grows.
  if (gathering_.launches.size() % shortestBurst == 0 && state_ == Sender::Idle) handOver();
}

void LaunchBursts::sendAll() {
  awaitChangeFrom(Sender::Sending);
  // The driver's data is in the caches of the sender's core by now.
  if (hasCoresToSpare_ && gathering_.launches.size() >= kShortBurst) {
    handOver();
    awaitChangeFrom(Sender::Sending);
  }
  send(gathering_);
  if (status_ != CL_SUCCESS) throw cl::Error(std::exchange(status_, CL_SUCCESS), "clEnqueueNDRangeKernel");
}

void LaunchBursts::handOver() {
  std::swap(gathering_, sending_);
  become(Sender::Sending);
  if (!sender_.joinable()) sender_ = std::jthread([this] { sendInBackground(); });
}

void LaunchBursts::become(Sender state) {
  state_ = state;
  state_.notify_all();
}

// A thread that has slept wakes late and on a cold core, which costs as much as a hundred launches.
LaunchBursts::Sender LaunchBursts::awaitChangeFrom(Sender state) const {
  constexpr std::chrono::milliseconds kPatience(1);
  if (state_ == state && hasCoresToSpare_) {
    const auto end = std::chrono::steady_clock::now() + kPatience;
    while (state_ == state && std::chrono::steady_clock::now() < end) continue;
  }
  state_.wait(state);
  return state_;
}

void LaunchBursts::sendInBackground() {
  while (awaitChangeFrom(Sender::Idle) == Sender::Sending) {
    send(sending_);
    become(Sender::Idle);
  }
}

// Arguments are set even after a refusal, since their owners take them to be.
void LaunchBursts::send(Burst& burst) {
  auto argument = burst.arguments.begin();
  for (std::size_t i = 0; i < burst.launches.size(); ++i) {
    const auto& [kernel, offset, global, local, event] = burst.launches[i];
    for (; argument != burst.arguments.end() && argument->launch == i; ++argument) {
      const cl_int status = clSetKernelArg(kernel, argument->index, argument->size, &burst.bytes[argument->start]);
      if (status_ == CL_SUCCESS) status_ = status;
    }
    if (status_ != CL_SUCCESS) continue;
    status_ = clEnqueueNDRangeKernel(queue_(), kernel, global.dimensions(), sidesOf(offset), sidesOf(global),
                                     sidesOf(local), 0, nullptr, event != nullptr ? &(*event)() : nullptr);
  }
  burst.launches.clear();
  burst.arguments.clear();
  burst.bytes.clear();
}

}  // namespace kiln
