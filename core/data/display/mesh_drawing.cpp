// A rasteriser with a depth buffer. Light is worked out at the vertices, and blended between them.
#include <algorithm>

#include "core/data/display/mesh.h"

namespace kiln {
namespace {

struct LitVertex {
  Projection::Place place;
  Vector3 color;
};

// The lamp moves with the camera, above it and to its left. Both sides of a surface are lit.
std::vector<LitVertex> litVerticesOf(const Mesh& mesh, const Camera& camera, const Projection& projection) {
  const auto [right, up, back] = camera.axes();
  const Vector3 lamp = unitOf(moved(moved(moved({}, back, 0.55F), up, 0.7F), right, -0.5F));
  const Vector3 halfway = unitOf(moved(lamp, back, 1));
  std::vector<LitVertex> lit(mesh.normals.size());
  for (std::size_t i = 0; i < lit.size(); ++i) {
    const auto& [position, color] = mesh.vertices.points[i];
    const Vector3& normal = mesh.normals[i];
    const float diffuse = 0.22F + 0.68F * std::abs(dotOf(normal, lamp)) + 0.18F * std::abs(dotOf(normal, back));
    const float gloss = 0.16F * std::pow(std::abs(dotOf(normal, halfway)), 40.0F);
    lit[i] = {projection.of(position), moved({gloss, gloss, gloss}, color, diffuse)};
  }
  return lit;
}

class Raster {
public:
  // `lineWidth` is that of a wireframe, in pixels; 0 for none.
  Raster(int width, int height, float lineWidth)
      : width_(width), height_(height), lineWidth_(lineWidth), pixels_(static_cast<std::size_t>(width) * height) {}

  void fill(const std::array<LitVertex, 3>& corners) {
    // Only a corner that is almost at the eye is nearer than this.
    constexpr float kNearest = 200;
    const auto isAhead = [](const LitVertex& corner) {
      return corner.place.nearness > 0 && corner.place.nearness < kNearest;
    };
    const auto& [a, b, c] = corners;
    const float area = edge(a.place, b.place, c.place.x, c.place.y);
    if (!std::ranges::all_of(corners, isAhead) || !std::isnormal(area)) return;
    const auto [left, right] = span(std::minmax({a.place.x, b.place.x, c.place.x}), width_);
    const auto [top, bottom] = span(std::minmax({a.place.y, b.place.y, c.place.y}), height_);
    for (int row = top; row < bottom; ++row) {
      for (int column = left; column < right; ++column) {
        const float x = static_cast<float>(column) + 0.5F;
        const float y = static_cast<float>(row) + 0.5F;
        const Vector3 weights{edge(b.place, c.place, x, y) / area, edge(c.place, a.place, x, y) / area,
                              edge(a.place, b.place, x, y) / area};
        // A little slack, so that rounding leaves no crack between neighbours.
        if (std::min({weights[0], weights[1], weights[2]}) >= -1e-4F)
          paint(pixels_[static_cast<std::size_t>(row) * width_ + column], corners, weights, std::abs(area));
      }
    }
  }

  // Each pixel is the mean of `fineness` × `fineness`.
  Picture picture(int fineness) const {
    Picture picture{width_ / fineness, height_ / fineness};
    picture.pixels = Blob::zeros(std::size_t{4} * picture.width * picture.height);
    auto* bytes = picture.pixels.writableAs<std::uint8_t>();
    const float share = 255.0F / static_cast<float>(fineness * fineness);
    for (int y = 0; y < picture.height; ++y) {
      for (int x = 0; x < picture.width; ++x) {
        Vector3 sum{0.5F, 0.5F, 0.5F};
        for (int i = 0; i < fineness * fineness; ++i) {
          const std::size_t row = static_cast<std::size_t>(y) * fineness + i / fineness;
          sum = moved(sum, pixels_[row * width_ + static_cast<std::size_t>(x) * fineness + i % fineness].color, share);
        }
        for (const float channel : sum) *bytes++ = static_cast<std::uint8_t>(clampedOrZero(channel, 255));
        *bytes++ = 255;
      }
    }
    return picture;
  }

private:
  struct Pixel {
    Vector3 color = kNight;
    float nearness = 0;
  };

  // Twice the signed area of the triangle that (x, y) makes with an edge.
  static float edge(const Projection::Place& from, const Projection::Place& to, float x, float y) {
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
  }

  // The pixels whose centres lie between two coordinates: the first, and the one after the last.
  static std::pair<int, int> span(const std::pair<float, float>& bounds, int size) {
    const auto most = static_cast<float>(size);
    return {static_cast<int>(clampedOrZero(std::ceil(bounds.first - 0.5F), most)),
            static_cast<int>(clampedOrZero(std::floor(bounds.second + 0.5F), most))};
  }

  bool isOnAnEdge(const std::array<LitVertex, 3>& corners, const Vector3& weights, float area) const {
    for (std::size_t i = 0; i < 3; ++i) {
      const Projection::Place& from = corners[(i + 1) % 3].place;
      const Projection::Place& to = corners[(i + 2) % 3].place;
      const float distanceTimesLength = weights[i] * area;
      const float lengthSquared = (to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y);
      if (4 * distanceTimesLength * distanceTimesLength < lineWidth_ * lineWidth_ * lengthSquared) return true;
    }
    return false;
  }

  // Nearness is linear across the picture, so weighting by it gives colours their perspective.
  void paint(Pixel& pixel, const std::array<LitVertex, 3>& corners, const Vector3& weights, float area) const {
    float nearness = 0;
    for (std::size_t i = 0; i < 3; ++i) nearness += weights[i] * corners[i].place.nearness;
    if (nearness <= pixel.nearness) return;
    // A wireframe's faces are dark, and still hide what is behind them.
    const float light = lineWidth_ > 0 && !isOnAnEdge(corners, weights, area) ? 0.15F : 1;
    pixel = {{}, nearness};
    for (std::size_t i = 0; i < 3; ++i)
      pixel.color = moved(pixel.color, corners[i].color, light * weights[i] * corners[i].place.nearness / nearness);
  }

  int width_;
  int height_;
  float lineWidth_;
  std::vector<Pixel> pixels_;
};

}  // namespace

Picture drawMesh(const Mesh& mesh, const Camera& camera, int width, int height) {
  // On a dense screen the steps of an edge are too small to need smoothing.
  constexpr int kMostSmoothed = 1280 * 720;
  const int fineness = width * height <= kMostSmoothed ? 2 : 1;
  const std::vector<LitVertex> lit =
      litVerticesOf(mesh, camera, Projection(camera, width * fineness, height * fineness));
  Raster raster(width * fineness, height * fineness, mesh.wireframe ? 2 : 0);
  for (const Triangle& triangle : mesh.triangles) raster.fill({lit[triangle[0]], lit[triangle[1]], lit[triangle[2]]});
  return raster.picture(fineness);
}

}  // namespace kiln
