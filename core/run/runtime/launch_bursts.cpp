#include "core/run/runtime/launch_bursts.h"

#include <utility>

namespace kiln {
namespace {

const std::size_t* sidesOf(const cl::NDRange& range) { return range.dimensions() > 0 ? range.get() : nullptr; }

}  // namespace

void LaunchBursts::setArgument(cl_uint index, std::span<const std::byte> bytes) {
  gathering_.arguments.push_back({gathering_.launches.size(), index, gathering_.bytes.size(), bytes.size()});
  gathering_.bytes.insert(gathering_.bytes.end(), bytes.begin(), bytes.end());
}

void LaunchBursts::add(const Launch& launch) {
  constexpr std::size_t kShortestBurst = 200;
  gathering_.launches.push_back(launch);
  if (gathering_.launches.size() % kShortestBurst != 0) return;
  const std::scoped_lock held(lock_);
  // While the sender is busy, the burst grows.
  if (isSending_) return;
  std::swap(gathering_, sending_);
  isSending_ = true;
  changed_.notify_all();
  if (!sender_.joinable()) sender_ = std::jthread([this](const std::stop_token& stop) { sendInBackground(stop); });
}

void LaunchBursts::sendAll() {
  awaitSender();
  send(gathering_);
  if (status_ != CL_SUCCESS) throw cl::Error(std::exchange(status_, CL_SUCCESS), "clEnqueueNDRangeKernel");
}

void LaunchBursts::awaitSender() {
  std::unique_lock held(lock_);
  changed_.wait(held, [this] { return !isSending_; });
}

void LaunchBursts::sendInBackground(const std::stop_token& stop) {
  std::unique_lock held(lock_);
  while (changed_.wait(held, stop, [this] { return isSending_; })) {
    held.unlock();
    send(sending_);
    held.lock();
    isSending_ = false;
    changed_.notify_all();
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
