#include "core/data/display/points.h"

#include <algorithm>
#include <cmath>

#include "core/data/display/display.h"
#include "core/data/display/triples.h"

namespace kiln {
namespace {

// The value that `share` of the finite ones lie below, from a sample of them.
template <class Value>
float quantileOf(std::size_t count, float share, const Value& value) {
  constexpr std::size_t kSamples = 4001;
  std::vector<float> sample;
  for (std::size_t i = 0; i < std::min(count, kSamples); ++i) {
    // A prime step, so that the rows of a grid of points do not line up with it.
    const float number = value(count <= kSamples ? i : i * 2654435761U % count);
    if (std::isfinite(number)) sample.push_back(number);
  }
  if (sample.empty()) return 0;
  const auto rank = sample.begin() + std::lround(share * static_cast<float>(sample.size() - 1));
  std::nth_element(sample.begin(), rank, sample.end());
  return *rank;
}

float whiteLevelOf(Scalar scalar) {
  if (scalar == Scalar::UChar) return 255;
  return scalar == Scalar::UShort ? 65535 : 1;
}

// By quantiles, so that a few points that have flown off do not shrink the rest.
void measure(Cloud& cloud) {
  const std::vector<Cloud::Point>& points = cloud.points;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto along = [&](std::size_t i) { return points[i].position[axis]; };
    cloud.centre[axis] = quantileOf(points.size(), 0.02F, along) / 2 + quantileOf(points.size(), 0.98F, along) / 2;
  }
  cloud.radius = quantileOf(points.size(), 0.97F, [&](std::size_t i) {
    const Vector3 arm = between(cloud.centre, points[i].position);
    return std::hypot(arm[0], arm[1], arm[2]);
  });
  cloud.flat =
      std::ranges::all_of(points, [&](const auto& point) { return point.position[2] == points[0].position[2]; });
}

// Light adds up, so the order of the points does not matter and dense places glow.
std::vector<Vector3> gatherLight(const Cloud& cloud, const Camera& camera, int width, int height) {
  std::vector<Vector3> light(static_cast<std::size_t>(width) * height);
  const Projection projection(camera, width, height);
  const float room = std::sqrt(static_cast<float>(light.size()) / static_cast<float>(cloud.points.size() + 1));
  const float usualSize = std::clamp(0.3F * room, 1.3F, 5.0F);
  for (const auto& [position, color] : cloud.points) {
    const auto [x, y, nearness] = projection.of(position);
    const float size = std::clamp(usualSize * nearness, 1.2F, 2 * usualSize);
    const bool seen = nearness > 0 && x > -size && x < width + size && y > -size && y < height + size;
    if (!seen) continue;
    const float strength = std::min(nearness * nearness, 3.0F);
    const int lastRow = std::min(static_cast<int>(y + size - 0.5F), height - 1);
    const int lastColumn = std::min(static_cast<int>(x + size - 0.5F), width - 1);
    for (int v = std::max(static_cast<int>(std::lround(y - size)), 0); v <= lastRow; ++v) {
      for (int u = std::max(static_cast<int>(std::lround(x - size)), 0); u <= lastColumn; ++u) {
        const float dx = u + 0.5F - x;
        const float dy = v + 0.5F - y;
        const float fall = std::max(1 - (dx * dx + dy * dy) / (size * size), 0.0F);
        Vector3& pixel = light[static_cast<std::size_t>(v) * width + u];
        for (std::size_t c = 0; c < 3; ++c) pixel[c] += color[c] * strength * fall * fall;
      }
    }
  }
  return light;
}

}  // namespace

Cloud verticesOf(const Array& positions, const Array& colors) {
  const Triples places(positions, true);
  const Array plain = colors.bytes.empty() ? colors : unpacked(colors);
  const Triples shades(plain, plain.shape.extent.count() == 3 * places.size());
  const bool ramped = shades.width() < 3;
  const float white = whiteLevelOf(shades.scalar());
  const std::size_t shaded = std::min(shades.size(), places.size());
  // Without colours of their own, points go along a ramp: by the one number given for each, or else by height.
  const auto level = [&](std::size_t i) { return shaded > 0 && ramped ? shades[i % shaded][0] : places[i][1]; };
  const float low = quantileOf(places.size(), 0.02F, level);
  const float high = quantileOf(places.size(), 0.98F, level);

  Cloud cloud;
  cloud.points.reserve(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vector3 position = places[i];
    if (!isFinite(position)) ++cloud.notFinite;
    constexpr float kBrightest = 16;
    const bool hasOwnColor = !ramped && i < shaded;
    Vector3 color = hasOwnColor ? shades[i] : rampAt(level(i), low, high);
    const float fullLevel = hasOwnColor ? white : 1;
    for (float& channel : color) channel = clampedOrZero(channel / fullLevel, kBrightest);
    cloud.points.push_back({position, color});
  }
  measure(cloud);
  return cloud;
}

Cloud cloudOf(const Array& positions, const Array& colors) {
  Cloud cloud = verticesOf(positions, colors);
  if (std::erase_if(cloud.points, [](const Cloud::Point& point) { return !isFinite(point.position); }) > 0)
    measure(cloud);
  return cloud;
}

Camera cameraFor(const Cloud& cloud) {
  return {cloud.centre, cloud.radius > 0 ? cloud.radius : 1, cloud.flat ? 0 : 0.4F, cloud.flat ? 0 : 0.35F};
}

Picture drawCloud(const Cloud& cloud, const Camera& camera, int width, int height) {
  const std::vector<Vector3> light = gatherLight(cloud, camera, width, height);
  // The exposure follows the light where there is any, so a hundred points and a million both show.
  double total = 0;
  std::size_t lit = 0;
  for (const Vector3& pixel : light) {
    const float brightest = std::max({pixel[0], pixel[1], pixel[2]});
    total += brightest;
    lit += brightest > 0;
  }
  const float exposure = lit == 0 ? 1 : std::min(static_cast<float>(1.1 * static_cast<double>(lit) / total), 4.0F);
  Picture picture{width, height, Blob::zeros(light.size() * 4)};
  auto* bytes = picture.pixels.writableAs<std::uint8_t>();
  for (std::size_t i = 0; i < light.size(); ++i) {
    for (std::size_t c = 0; c < 3; ++c) {
      const float amount = exposure * light[i][c];
      // Light takes darkness away as exp(-amount) would; this is the start of that series, which is quicker.
      const float darkness = 255 * (1 - kNight[c]) / (1 + amount * (1 + 0.5F * amount));
      bytes[4 * i + c] = static_cast<std::uint8_t>(255.5F - darkness);
    }
    bytes[4 * i + 3] = 255;
  }
  return picture;
}

}  // namespace kiln
