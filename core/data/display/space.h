// What the views in three dimensions share: vectors, the camera and their colours.
#pragma once

#include <array>
#include <cmath>

namespace kiln {

using Vector3 = std::array<float, 3>;

inline float dotOf(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Vector3 between(const Vector3& from, const Vector3& to) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}
// `from + times * step`
inline Vector3 moved(const Vector3& from, const Vector3& step, float times) {
  return {from[0] + times * step[0], from[1] + times * step[1], from[2] + times * step[2]};
}
inline bool isFinite(const Vector3& v) { return std::isfinite(v[0]) && std::isfinite(v[1]) && std::isfinite(v[2]); }
// Zero stays zero.
Vector3 unitOf(const Vector3& vector);

// NaN becomes zero.
inline float clampedOrZero(float value, float most) { return std::fmin(std::fmax(value, 0.0F), most); }

constexpr Vector3 kNight{0.03F, 0.035F, 0.065F};
// From blue at `low` to red at `high`.
Vector3 rampAt(float value, float low, float high);

constexpr float kEyeDistance = 3.5F;  // in radii

// Looks at `centre` from a point on a sphere around it. With no turn, x is to the right, y is up and z is towards it.
struct Camera {
  Vector3 centre{};
  float radius = 1;  // of the ball that fills the picture
  float yaw = 0;
  float pitch = 0;
  bool operator==(const Camera&) const = default;

  // Its right, its up, and the way back to it.
  std::array<Vector3, 3> axes() const;
  // The length, at `centre`, that one pixel covers.
  float unitsPerPixel(int width, int height) const;
};

// Where points fall in a picture.
class Projection {
public:
  struct Place {
    float x;
    float y;
    float nearness;  // 1 at the camera's centre, more towards the eye, and negative behind it
  };

  Projection(const Camera& camera, int width, int height)
      : camera_(camera),
        axes_(camera.axes()),
        perUnit_(1 / camera.unitsPerPixel(width, height)),
        middleX_(0.5F * static_cast<float>(width)),
        middleY_(0.5F * static_cast<float>(height)) {}

  Place of(const Vector3& position) const {
    const Vector3 arm = between(camera_.centre, position);
    const float nearness = kEyeDistance / (kEyeDistance - dotOf(arm, axes_[2]) / camera_.radius);
    return {middleX_ + dotOf(arm, axes_[0]) * nearness * perUnit_,
            middleY_ - dotOf(arm, axes_[1]) * nearness * perUnit_, nearness};
  }

  Vector3 eye() const { return moved(camera_.centre, axes_[2], kEyeDistance * camera_.radius); }
  // The unit vector from the eye through a place in the picture.
  Vector3 rayThrough(float x, float y) const {
    const Vector3 across = moved(camera_.centre, axes_[0], (x - middleX_) / perUnit_);
    return unitOf(between(eye(), moved(across, axes_[1], (middleY_ - y) / perUnit_)));
  }

private:
  Camera camera_;
  std::array<Vector3, 3> axes_;
  float perUnit_;
  float middleX_;
  float middleY_;
};

}  // namespace kiln
