// What every OpenCL program does in the same way. Public domain (CC0 1.0).
#pragma once

// With exceptions on, every OpenCL call is checked, and one that fails throws cl::Error.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "support.h"

// Owns the memory that the functions of support.h give.
struct FreeBytes {
  void operator()(char* bytes) const { std::free(bytes); }
};
using HostBytes = std::unique_ptr<char, FreeBytes>;
inline HostBytes own_bytes(void* bytes) { return HostBytes(static_cast<char*>(bytes)); }

// A platform is one vendor's driver. Having no platform, or one with no device, counts as an error but is normal.
inline std::vector<cl::Device> find_devices() {
  std::vector<cl::Platform> platforms;
  std::vector<cl::Device> all;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return all;
  }
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error& error) {
      if (error.err() != CL_DEVICE_NOT_FOUND) throw;
    }
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

inline std::string name_of(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return device.getInfo<CL_DEVICE_NAME>() + " (" + platform.getInfo<CL_PLATFORM_NAME>() + ")";
}

inline cl::Device choose_device(const Options& options) {
  const std::vector<cl::Device> devices = find_devices();
  if (devices.empty()) fail("There is no OpenCL device. Install a driver: PoCL runs on any CPU.");
  int best = -1, best_rank = 0;
  for (int i = 0; i < static_cast<int>(devices.size()); ++i) {
    const std::string name = name_of(devices[i]);
    if (options.list) std::printf("%d: %s\n", i, name.c_str());
    const int rank = rank_of(name.c_str(), devices[i].getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU);
    if (is_wanted(options.device, i, name.c_str()) && (best < 0 || rank < best_rank)) {
      best = i;
      best_rank = rank;
    }
  }
  if (options.list) std::exit(EXIT_SUCCESS);
  if (best < 0) fail("No device matches '%s'. --list shows them.", options.device);
  std::printf("Device: %s\n", name_of(devices[best]).c_str());
  return devices[best];
}

// Prints whatever the compiler has to say.
inline cl::Program build_program(const cl::Context& context, const cl::Device& device, const char* path,
                                 const char* options) {
  const cl::Program program(context, std::string(own_bytes(load_text(path)).get()));
  const auto print_log = [&] {
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    if (log.size() > 1) std::fprintf(stderr, "Build log of %s:\n%s\n", path, log.c_str());
  };
  try {
    program.build(options);
  } catch (const cl::Error&) {
    print_log();
    throw;
  }
  print_log();
  return program;
}

// All zeros.
inline cl::Buffer create_buffer(const cl::Context& context, size_t bytes) {
  std::vector<char> zeros(bytes);
  return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, zeros.size(), zeros.data());
}

// Waits for a command, and tells how long the device took.
inline double milliseconds_of(const cl::Event& event) {
  event.wait();
  const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  return static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - start) / 1e6;
}
