#include "core/runtime/presenter.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/runtime/devices.h"

namespace kiln {
namespace {

// The conversion is for devices with memory of their own, which is all that PoCL has to pretend to be.
TEST(Presenter, ADeviceTurnsFloatsIntoTheSameBytesAsTheHost) {
  const std::vector<float> values{0.2F, -1, 7, 1, NAN, INFINITY, 0.5F, 0.4F, 0.001F, 0.002F, 0.999F, 0};
  const std::vector<int> expected{51, 0, 255, 255, 0, 255, 128, 102, 0, 1, 255, 0};
  const Element pixel = Element::vector(Scalar::Float, 4);
  const cl::Device device = allDevices().at(0);
  for (const DeviceType type : {DeviceType::Cpu, DeviceType::Gpu}) {
    DeviceInfo info = describeDevice(device, 0);
    info.type = type;
    Context context(device, info);
    Presenter presenter(context);
    for (const Storage storage : {Storage::Buffer, Storage::Image2d}) {
      Memory memory(context, {.storage = storage, .shape = {pixel, {1, 3}}, .stored = pixel}, {});
      memory.write(Blob::copyOf(reinterpret_cast<const std::byte*>(values.data()), values.size() * sizeof(float)));
      const Picture picture = presenter.show(memory, {}, 0).picture;
      const auto* bytes = picture.pixels.as<std::uint8_t>();
      EXPECT_EQ(std::vector<int>(bytes, bytes + expected.size()), expected);
      EXPECT_FALSE(picture.opaque);
      EXPECT_EQ(picture.range, ValueRange());
    }
  }
}

}  // namespace
}  // namespace kiln
