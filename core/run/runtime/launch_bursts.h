// Short launches, gathered and then given to the driver by another thread while a script works out the next ones. A
// driver takes about as long over such a launch as the script does, so one thread would spend half its time on each.
#pragma once

#include <CL/opencl.hpp>
#include <atomic>
#include <span>
#include <thread>
#include <vector>

namespace kiln {

class LaunchBursts {
public:
  struct Launch {
    cl_kernel kernel = nullptr;  // its owner must leave it alone until `sendAll` has returned
    cl::NDRange offset;
    cl::NDRange global;
    cl::NDRange local;
    cl::Event* event = nullptr;
  };

  // `hasCoresToSpare`: the device does not compute on the host's cores, and there are several.
  LaunchBursts(const cl::CommandQueue& queue, bool hasCoresToSpare)
      : queue_(queue), hasCoresToSpare_(hasCoresToSpare) {}
  LaunchBursts(const LaunchBursts&) = delete;
  LaunchBursts& operator=(const LaunchBursts&) = delete;
  ~LaunchBursts();

  // Of the launch that is added next.
  void setArgument(cl_uint index, std::span<const std::byte> bytes);
  void add(const Launch& launch);
  // Returns when the driver has every launch. If it refused one, this throws, and those after it are dropped.
  void sendAll();

private:
  struct Argument {
    std::size_t launch = 0;
    cl_uint index = 0;
    std::size_t start = 0;  // in `bytes`
    std::size_t size = 0;
  };
  struct Burst {
    std::vector<Launch> launches;
    std::vector<Argument> arguments;
    std::vector<std::byte> bytes;
  };

  enum class Sender { Idle, Sending, Dismissed };

  void send(Burst& burst);
  void handOver();
  void sendInBackground();
  void become(Sender state);
  // Returns the state that follows `state`.
  Sender awaitChangeFrom(Sender state) const;

  const cl::CommandQueue& queue_;
  bool hasCoresToSpare_;
  Burst gathering_;
  Burst sending_;               // the sender's, while it is sending
  cl_int status_ = CL_SUCCESS;  // likewise
  std::atomic<Sender> state_ = Sender::Idle;
  std::jthread sender_;  // started with the first full burst
};

}  // namespace kiln
