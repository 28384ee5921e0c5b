#include "core/run/runtime/presenter.h"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/run/runtime/pocl_device.h"

namespace kiln {
namespace {

// The conversion is for devices with memory of their own, which is all that PoCL has to pretend to be.
TEST(Presenter, ADeviceTurnsFloatsIntoTheSameBytesAsTheHost) {
  const std::vector<float> values{0.2F, -1, 7, 1, NAN, INFINITY, 0.5F, 0.4F, 0.001F, 0.002F, 0.999F, 0};
  const std::vector<int> expected{51, 0, 255, 255, 0, 255, 128, 102, 0, 1, 255, 0};
  const Element pixel = Element::vector(Scalar::Float, 4);
  const cl::Device device = poclDevice();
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

TEST(Presenter, APictureShownDuringAFrameIsTheOneFromBeforeIt) {
  const std::vector<float> before{0.2F, 0.4F, 0.6F, 1};
  const cl::Device device = poclDevice();
  DeviceInfo info = describeDevice(device, 0);
  info.type = DeviceType::Gpu;
  Context context(device, info);
  Presenter presenter(context);
  const Element pixel = Element::vector(Scalar::Float, 4);
  for (const Storage storage : {Storage::Buffer, Storage::Image2d}) {
    // The plain view is converted on the device, and any other from a copy.
    for (const View& view : {View(), View{.markInvalid = true}}) {
      Memory memory(
          context,
          {.storage = storage, .shape = {pixel}, .stored = pixel, .fingerprint = static_cast<std::uint64_t>(storage)},
          {});
      memory.write(Blob::copyOf(reinterpret_cast<const std::byte*>(before.data()), pixel.size));
      const Shown shown = presenter.showDuring(memory, view, [&] { memory.write(Blob::zeros(pixel.size)); });
      const auto* bytes = shown.picture.pixels.as<std::uint8_t>();
      EXPECT_THAT(std::vector<int>(bytes, bytes + 4), testing::ElementsAre(51, 102, 153, 255));
      EXPECT_EQ(presenter.show(memory, view, 0).picture.pixels.as<std::uint8_t>()[0], 0);
    }
  }
}

TEST(Presenter, FreesItsPictureOnceNoResourceIsOfThatSize) {
  const cl::Device device = poclDevice();
  Context context(device, describeDevice(device, 0));
  Presenter presenter(context);
  const Element pixel = Element::vector(Scalar::Float, 4);
  const Resource resource{.shape = {pixel, {4, 4}}, .stored = pixel};
  Memory memory(context, resource, {});
  memory.reset();
  const Shown shown = presenter.show(memory, {}, 0);
  presenter.keepOnlyFor({.resources = {resource}});
  EXPECT_TRUE(shown.picture.pixels.isShared());
  presenter.keepOnlyFor({});
  EXPECT_FALSE(shown.picture.pixels.isShared());
}

}  // namespace
}  // namespace kiln
