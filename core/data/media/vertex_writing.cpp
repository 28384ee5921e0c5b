// Writes meshes and point clouds: .obj and .ply.
#include <algorithm>
#include <cmath>

#include "core/base/model/text.h"
#include "core/data/display/mesh.h"
#include "core/data/media/formats.h"

namespace kiln::formats {
namespace {

using Face = std::vector<std::size_t>;

struct Model {
  std::vector<Cloud::Point> vertices;
  bool hasColors = false;
  std::vector<Face> faces;
};

// A grid of vertices is a mesh of quads, and a list is a cloud of points with no faces.
std::vector<Face> quadsOf(const ArrayShape& shape) {
  std::vector<Face> quads;
  const std::size_t width = shape.extent.width;
  for (std::size_t y = 0; shape.picture && shape.extent.depth == 1 && y + 1 < shape.extent.height; ++y) {
    for (std::size_t x = 0; x + 1 < width; ++x) {
      const std::size_t corner = y * width + x;
      quads.push_back({corner, corner + 1, corner + width + 1, corner + width});
    }
  }
  return quads;
}

Model modelOf(const SceneArrays& scene) {
  const Element& element = scene.values.shape.element;
  const bool isIndexed = !scene.indices.bytes.empty();
  if (!isIndexed && (element.isStruct() || element.lanes < 2 || element.lanes > 4))
    throw Error("a vertex has 2 to 4 numbers, but these elements are " + nameOf(element));
  Model model{verticesOf(scene.values, scene.colors).points, !scene.colors.bytes.empty()};
  if (!isIndexed) {
    model.faces = quadsOf(scene.values.shape);
    return model;
  }
  for (const Triangle& triangle : meshOf(scene).triangles) model.faces.emplace_back(triangle.begin(), triangle.end());
  return model;
}

std::string numbersText(const Vector3& triple) {
  return formatNumber(triple[0]) + " " + formatNumber(triple[1]) + " " + formatNumber(triple[2]);
}

std::string cornersText(const Face& face, std::size_t firstIndex) {
  std::string text;
  for (const std::size_t corner : face) text += " " + std::to_string(corner + firstIndex);
  return text;
}

}  // namespace

std::string objBytes(const SceneArrays& scene) {
  const Model model = modelOf(scene);
  std::string text;
  for (const auto& [position, color] : model.vertices)
    text += "v " + numbersText(position) + (model.hasColors ? " " + numbersText(color) : "") + "\n";
  for (const Face& face : model.faces) text += "f" + cornersText(face, 1) + "\n";
  return text;
}

std::string plyBytes(const SceneArrays& scene) {
  const Model model = modelOf(scene);
  std::string text = "ply\nformat ascii 1.0\nelement vertex " + std::to_string(model.vertices.size()) +
                     "\nproperty float x\nproperty float y\nproperty float z\n";
  if (model.hasColors) text += "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  if (!model.faces.empty())
    text += "element face " + std::to_string(model.faces.size()) + "\nproperty list uchar int vertex_indices\n";
  text += "end_header\n";
  for (auto [position, color] : model.vertices) {
    for (float& channel : color) channel = std::round(255 * std::min(channel, 1.0F));
    text += numbersText(position) + (model.hasColors ? " " + numbersText(color) : "") + "\n";
  }
  for (const Face& face : model.faces) text += std::to_string(face.size()) + cornersText(face, 0) + "\n";
  return text;
}

}  // namespace kiln::formats
