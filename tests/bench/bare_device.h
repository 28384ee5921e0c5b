// How a program with none of Kiln's runtime finds a device of Kiln's list.
#pragma once

#include <CL/opencl.hpp>
#include <QByteArray>

#include "core/model/device.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace kiln::bench {

inline cl::Device registeredDevice(const DeviceInfo& wanted) {
  std::vector<cl::Platform> platforms;
  // The loader that comes with CUDA cuts this list short where it lies, and Kiln's workers would inherit the stump.
  const QByteArray drivers = qgetenv("OCL_ICD_FILENAMES");
  cl::Platform::get(&platforms);
  if (!drivers.isEmpty()) qputenv("OCL_ICD_FILENAMES", drivers);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != wanted.platform) continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      if (trimmed(device.getInfo<CL_DEVICE_NAME>()) == wanted.name) return device;
    }
  }
  throw Error(Fault::NoDevice, "A bare host program cannot see " + wanted.name + ". Choose a registered device.");
}

}  // namespace kiln::bench
