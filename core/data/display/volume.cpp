#include "core/data/display/volume.h"

#include <algorithm>
#include <limits>

#include "core/base/model/error.h"
#include "core/data/display/display.h"

namespace kiln {
namespace {

ValueRange rangeOfVoxels(const Array& values, const View& view) {
  if (view.range) return *view.range;
  const Scalar scalar = values.shape.element.scalar;
  if (values.shape.element.lanes > 1) return {0, isFloat(scalar) ? 1.0 : (sizeOf(scalar) == 2 ? 65535.0 : 255.0)};
  ValueRange range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  for (std::size_t i = 0; i < values.shape.extent.count(); ++i) {
    const double value = values.at(i);
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range.low < range.high ? range : ValueRange{0, range.high};
}

class Marcher {
public:
  explicit Marcher(const Volume& volume)
      : volume_(volume),
        sides_{static_cast<float>(volume.extent.width), static_cast<float>(volume.extent.height),
               static_cast<float>(volume.extent.depth)},
        longest_(std::ranges::max(sides_)) {}

  // The light that comes to `eye` along `ray`, from front to back.
  Vector3 lightAlong(const Vector3& eye, const Vector3& ray) const {
    constexpr float kMostSteps = 128;  // across the longest side
    constexpr float kThickness = 24;   // how much of the light full density takes, over that side
    constexpr float kAsGoodAsDark = 0.02F;
    const float scale = longest_ / 2;
    const Vector3 from{sides_[0] / 2 + eye[0] * scale, sides_[1] / 2 - eye[1] * scale, sides_[2] / 2 - eye[2] * scale};
    const Vector3 way{ray[0], -ray[1], -ray[2]};
    const auto [enters, leaves] = crossing(from, way);
    const float step = longest_ / std::clamp(longest_, kMostSteps / 2, kMostSteps);
    const int steps = static_cast<int>(clampedOrZero(std::ceil((leaves - enters) / step), 2 * kMostSteps));
    Vector3 light{};
    float clear = 1;
    for (int i = 0; i < steps && clear > kAsGoodAsDark; ++i) {
      const float start = enters + static_cast<float>(i) * step;
      const float length = std::min(step, leaves - start);
      const auto [red, green, blue, density] = sampleAt(moved(from, way, start + length / 2));
      // The density counts twice, so that thin haze does not hide what lies in it.
      const float share = clear * density * kThickness * length / longest_;
      light = moved(light, {red, green, blue}, share);
      clear -= share * density;
    }
    // The box shows faintly, even where it is empty.
    return moved(light, kNight, clear * (steps > 0 ? 1.7F : 1));
  }

private:
  // How far along the ray it enters the box and leaves it.
  std::pair<float, float> crossing(const Vector3& from, const Vector3& way) const {
    float enters = 0;
    float leaves = std::numeric_limits<float>::max();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float one = -from[axis] / way[axis];
      const float other = (sides_[axis] - from[axis]) / way[axis];
      enters = std::fmax(enters, std::fmin(one, other));
      leaves = std::fmin(leaves, std::fmax(one, other));
    }
    return {enters, leaves};
  }

  // Blended from the eight nearest.
  Volume::Voxel sampleAt(const Vector3& place) const {
    const std::array<std::size_t, 3> strides{1, volume_.extent.width, volume_.extent.width * volume_.extent.height};
    std::size_t first = 0;
    std::array<std::size_t, 3> onward{};
    Vector3 fraction{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float along = std::min(std::max(0.0F, place[axis] - 0.5F), sides_[axis] - 1);
      const auto whole = static_cast<int>(along);
      fraction[axis] = along - static_cast<float>(whole);
      first += whole * strides[axis];
      onward[axis] = fraction[axis] > 0 ? strides[axis] : 0;
    }
    const auto blend = [](Volume::Voxel a, const Volume::Voxel& b, float share) {
      for (std::size_t i = 0; i < a.size(); ++i) a[i] += share * (b[i] - a[i]);
      return a;
    };
    const auto inRow = [&](std::size_t at) {
      return blend(volume_.voxels[at], volume_.voxels[at + onward[0]], fraction[0]);
    };
    const auto inSlice = [&](std::size_t at) { return blend(inRow(at), inRow(at + onward[1]), fraction[1]); };
    return blend(inSlice(first), inSlice(first + onward[2]), fraction[2]);
  }

  const Volume& volume_;
  Vector3 sides_;
  float longest_;
};

}  // namespace

Volume volumeOf(const Array& values, const View& view) {
  if (values.shape.extent.depth < 2 || values.shape.element.isStruct())
    throw Error("A volume is a 3-D image, or a buffer of numbers whose size has a depth, as in 64×64×64.");
  const Array plain = unpacked(values);
  const int lanes = std::min(plain.shape.element.lanes, 4);
  const ValueRange range = rangeOfVoxels(plain, view);
  Volume volume{plain.shape.extent, std::vector<Volume::Voxel>(plain.shape.extent.count())};
  for (std::size_t i = 0; i < volume.voxels.size(); ++i) {
    Volume::Voxel levels{};
    for (int lane = 0; lane < lanes; ++lane)
      levels[lane] = clampedOrZero(static_cast<float>((plain.at(i, lane) - range.low) / (range.high - range.low)), 1);
    const float density = lanes == 4 ? levels[3] : std::ranges::max(levels);
    const Vector3 color = lanes == 1 ? rampAt(density, 0, 1) : Vector3{levels[0], levels[1], levels[2]};
    volume.voxels[i] = {color[0] * density, color[1] * density, color[2] * density, density};
  }
  return volume;
}

Picture drawVolume(const Volume& volume, const Camera& camera, int width, int height) {
  const Projection projection(camera, width, height);
  const Marcher marcher(volume);
  Picture picture{width, height, Blob::zeros(std::size_t{4} * width * height)};
  auto* bytes = picture.pixels.writableAs<std::uint8_t>();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Vector3 ray = projection.rayThrough(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
      for (const float channel : marcher.lightAlong(projection.eye(), ray))
        *bytes++ = static_cast<std::uint8_t>(std::lround(255 * clampedOrZero(channel, 1)));
      *bytes++ = 255;
    }
  }
  return picture;
}

}  // namespace kiln
