// How a program with none of Kiln's runtime finds a device of Kiln's list.
#pragma once

#include <CL/opencl.hpp>
#include <QByteArray>

#include "core/base/model/device.h"
#include "core/base/model/error.h"
#include "core/base/model/text.h"

namespace kiln::bench {

// The loader that comes with CUDA cuts OCL_ICD_FILENAMES short as it reads it, and a worker that starts meanwhile
// inherits the stump. So the first call must come while Kiln starts none.
inline std::vector<cl::Platform> registeredPlatforms() {
  const QByteArray drivers = qgetenv("OCL_ICD_FILENAMES");
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  if (drivers != qgetenv("OCL_ICD_FILENAMES")) qputenv("OCL_ICD_FILENAMES", drivers);
  return platforms;
}

inline cl::Device registeredDevice(const DeviceInfo& wanted) {
  for (const cl::Platform& platform : registeredPlatforms()) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != wanted.platform) continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      if (trimmed(device.getInfo<CL_DEVICE_NAME>()) == wanted.name) return device;
    }
  }
  throw Error(Fault::NoDevice, "A bare host program cannot see " + wanted.name + ". Choose a registered device.");
}

// The constructor's own build asks for OpenCL C 2.0, which not every driver takes.
inline cl::Program builtProgram(const cl::Context& context, const std::string& text) {
  cl::Program program(context, text);
  program.build("");
  return program;
}

}  // namespace kiln::bench
