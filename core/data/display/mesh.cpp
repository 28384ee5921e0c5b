#include "core/data/display/mesh.h"

#include "core/base/model/error.h"
#include "core/data/display/triples.h"

namespace kiln {
namespace {

void addTriangle(Mesh& mesh, const std::array<double, 3>& corners) {
  const std::vector<Cloud::Point>& points = mesh.vertices.points;
  const auto isAVertex = [&](double corner) {
    return corner >= 0 && corner < static_cast<double>(points.size()) &&
           isFinite(points[static_cast<std::size_t>(corner)].position);
  };
  if (!std::ranges::all_of(corners, isAVertex)) {
    ++mesh.leftOut;
    return;
  }
  std::ranges::transform(corners, mesh.triangles.emplace_back().begin(),
                         [](double corner) { return static_cast<std::uint32_t>(corner); });
}

void addGrid(Mesh& mesh, const ArrayShape& shape) {
  const auto [width, height, depth] = shape.extent;
  if (!shape.picture || width < 2 || height < 2 || depth > 1 || mesh.vertices.points.size() != width * height) {
    throw Error(
        "A mesh is a grid of vertices, of at least 2×2 with 2 to 4 numbers each, or a list with indices. Give the "
        "buffer a size, or choose the buffer that lists its triangles.");
  }
  const auto row = static_cast<double>(width);
  for (std::size_t y = 0; y + 1 < height; ++y) {
    for (std::size_t x = 0; x + 1 < width; ++x) {
      const auto corner = static_cast<double>(y * width + x);
      addTriangle(mesh, {corner, corner + 1, corner + row + 1});
      addTriangle(mesh, {corner, corner + row + 1, corner + row});
    }
  }
}

void addListed(Mesh& mesh, const Array& indices) {
  const Triples corners(indices, true);
  if (corners.width() < 3) throw Error("The indices of a mesh are single numbers, or three to an element.");
  for (std::size_t i = 0; i < corners.size(); ++i)
    addTriangle(mesh, {corners.at(i, 0), corners.at(i, 1), corners.at(i, 2)});
}

// Each face counts by its area.
std::vector<Vector3> normalsOfFaces(const Mesh& mesh) {
  const std::vector<Cloud::Point>& points = mesh.vertices.points;
  std::vector<Vector3> normals(points.size());
  for (const Triangle& triangle : mesh.triangles) {
    const Vector3 a = between(points[triangle[0]].position, points[triangle[1]].position);
    const Vector3 b = between(points[triangle[0]].position, points[triangle[2]].position);
    const Vector3 across{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    for (const std::uint32_t corner : triangle) normals[corner] = moved(normals[corner], across, 1);
  }
  return normals;
}

std::vector<Vector3> givenNormals(const Array& given, std::size_t vertices) {
  const Triples triples(given, true);
  if (triples.size() != vertices || triples.width() < 3)
    throw Error("The normals of a mesh are three numbers for each of its " + std::to_string(vertices) + " vertices.");
  std::vector<Vector3> normals(vertices);
  for (std::size_t i = 0; i < vertices; ++i) normals[i] = triples[i];
  return normals;
}

}  // namespace

Mesh meshOf(const SceneArrays& scene) {
  Mesh mesh{verticesOf(scene.values, scene.colors)};
  if (scene.indices.bytes.empty()) {
    addGrid(mesh, scene.values.shape);
  } else {
    addListed(mesh, scene.indices);
  }
  const bool hasNormals = !scene.normals.bytes.empty();
  mesh.normals = hasNormals ? givenNormals(scene.normals, mesh.vertices.points.size()) : normalsOfFaces(mesh);
  for (Vector3& normal : mesh.normals) normal = unitOf(normal);
  return mesh;
}

}  // namespace kiln
