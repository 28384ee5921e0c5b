#include "tests/bench/bare_host.h"

#include "tests/bench/bare_device.h"

namespace kiln::bench {

struct BareHost::Objects {
  cl::Context context;
  cl::CommandQueue queue{context};
  cl::Buffer output;
  cl::Kernel kernel;
  std::vector<std::byte> pixels;
};

BareHost::BareHost(const DeviceInfo& device, const Plan& plan)
    : objects_(std::make_unique<Objects>(Objects{registeredDevice(device)})), plan_(plan) {
  objects_->pixels.resize(plan.resources.at(0).byteCount());
  objects_->output = cl::Buffer(objects_->context, CL_MEM_READ_WRITE, objects_->pixels.size());
}

BareHost::~BareHost() = default;

Milliseconds BareHost::build(const std::string& text) {
  const auto start = std::chrono::steady_clock::now();
  const cl::Program program(objects_->context, text);
  program.build(plan_.programs.at(0).options.c_str());
  objects_->kernel = cl::Kernel(program, plan_.launches.at(0).kernel.c_str());
  return std::chrono::steady_clock::now() - start;
}

Milliseconds BareHost::launchAndRead() {
  const auto start = std::chrono::steady_clock::now();
  auto& [context, queue, output, kernel, pixels] = *objects_;
  const Launch& launch = plan_.launches[0];
  for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
    const auto* value = std::get_if<ValueArgument>(&launch.arguments[i]);
    value != nullptr ? kernel.setArg(i, value->bytes.size(), value->bytes.data()) : kernel.setArg(i, output);
  }
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, {launch.global.at(0), launch.global.at(1)});
  queue.enqueueReadBuffer(output, CL_TRUE, 0, pixels.size(), pixels.data());
  return std::chrono::steady_clock::now() - start;
}

}  // namespace kiln::bench
