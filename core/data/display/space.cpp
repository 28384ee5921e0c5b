#include "core/data/display/space.h"

#include <algorithm>

namespace kiln {

Vector3 unitOf(const Vector3& vector) {
  const float length = std::hypot(vector[0], vector[1], vector[2]);
  return length > 0 ? moved({}, vector, 1 / length) : Vector3{};
}

Vector3 rampAt(float value, float low, float high) {
  constexpr std::array<Vector3, 4> kStops{
      {{0.15F, 0.25F, 1}, {0.1F, 0.75F, 0.8F}, {1, 0.65F, 0.15F}, {1, 0.25F, 0.35F}}};
  const float unclamped = high > low ? 3 * (value - low) / (high - low) : 1;
  const float place = clampedOrZero(unclamped, 2.999F);
  const auto stop = static_cast<std::size_t>(place);
  Vector3 color;
  for (std::size_t c = 0; c < 3; ++c) color[c] = std::lerp(kStops[stop][c], kStops[stop + 1][c], place - stop);
  return color;
}

std::array<Vector3, 3> Camera::axes() const {
  const float sine = std::sin(pitch);
  const float cosine = std::cos(pitch);
  return {{{std::cos(yaw), 0, -std::sin(yaw)},
           {-sine * std::sin(yaw), cosine, -sine * std::cos(yaw)},
           {cosine * std::sin(yaw), sine, cosine * std::cos(yaw)}}};
}

float Camera::unitsPerPixel(int width, int height) const {
  return 2.25F * radius / static_cast<float>(std::max(std::min(width, height), 1));
}

}  // namespace kiln
