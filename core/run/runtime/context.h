// One open device: its queue, and the programs built for it.
#pragma once

#include <CL/opencl.hpp>
#include <list>
#include <string>

#include "core/base/model/device.h"
#include "core/base/model/frame.h"
#include "core/run/runtime/launch_bursts.h"

namespace kiln {

struct BuiltProgram {
  std::string text;
  std::string options;
  cl::Program program;
  BuildResult result;
};

class Context {
public:
  Context(const cl::Device& device, DeviceInfo info);

  // Recent programs are kept by content, so undo and switching back need no build.
  const BuiltProgram& build(const std::string& text, const std::string& options);

  const DeviceInfo& info() const { return info_; }
  const cl::Context& context() const { return context_; }
  // Launches that were held back go first, so that commands keep their order.
  cl::CommandQueue& queue() {
    bursts_.sendAll();
    return queue_;
  }
  LaunchBursts& bursts() { return bursts_; }
  // For reading back while the first queue computes.
  cl::CommandQueue& secondQueue();
  // Whether the device computes in the host's own memory, so that mapping costs nothing.
  bool sharesMemory() const { return info_.type != DeviceType::Gpu && info_.type != DeviceType::Accelerator; }

private:
  DeviceInfo info_;
  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::CommandQueue secondQueue_;
  LaunchBursts bursts_{queue_, !sharesMemory() && std::thread::hardware_concurrency() > 2};
  std::list<BuiltProgram> programs_;  // the latest first
};

}  // namespace kiln
