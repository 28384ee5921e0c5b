// Meshes and point clouds: .obj and .ply. Only the vertices' positions are read.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <sstream>

#include "core/base/files/encoding.h"
#include "core/base/model/text.h"
#include "core/data/media/formats.h"

namespace kiln::formats {
namespace {

Array listOfVertices(const std::vector<float>& coordinates) {
  if (coordinates.empty()) throw Error("it has no vertices");
  const ArrayShape shape{Element::tight(Scalar::Float, 3), {coordinates.size() / 3}, false};
  return {shape, Blob::copyOf(reinterpret_cast<const std::byte*>(coordinates.data()), shape.byteCount())};
}

std::string_view takeWord(std::string_view& rest) {
  constexpr std::string_view kBlanks = " \t\r\n";
  rest.remove_prefix(std::min(rest.find_first_not_of(kBlanks), rest.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(kBlanks));
  rest.remove_prefix(word.size());
  return word;
}

std::string_view takeLine(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  rest.remove_prefix(line.size());
  rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
  return line;
}

struct PlyProperty {
  std::string name;
  Scalar scalar = Scalar::Float;
  std::optional<Scalar> lengthScalar;  // of a list
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyReader {
public:
  explicit PlyReader(std::string_view bytes) : rest_(bytes) {}

  Array read() {
    std::vector<float> coordinates;
    for (const PlyElement& element : readHeader()) {
      const bool isVertex = element.name == "vertex";
      for (const char* axis : {"x", "y", "z"}) {
        if (isVertex && std::ranges::count(element.properties, axis, &PlyProperty::name) == 0)
          throw Error(std::string("its vertices have no ") + axis);
      }
      for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
        const std::array<float, 3> position = takeElement(element);
        if (isVertex) coordinates.insert(coordinates.end(), position.begin(), position.end());
      }
      if (isVertex) break;
    }
    return listOfVertices(coordinates);
  }

private:
  static Error damaged() { return Error("its PLY header is damaged"); }

  static Scalar scalarNamed(std::string_view name) {
    static const std::map<std::string_view, Scalar> kSized{
        {"int8", Scalar::Char}, {"uint8", Scalar::UChar}, {"int16", Scalar::Short},   {"uint16", Scalar::UShort},
        {"int32", Scalar::Int}, {"uint32", Scalar::UInt}, {"float32", Scalar::Float}, {"float64", Scalar::Double}};
    if (const auto sized = kSized.find(name); sized != kSized.end()) return sized->second;
    if (const std::optional<Element> named = elementNamed(name)) return named->scalar;
    throw damaged();
  }

  static PlyProperty propertyIn(std::string_view line) {
    PlyProperty property;
    std::string_view type = takeWord(line);
    if (type == "list") {
      property.lengthScalar = scalarNamed(takeWord(line));
      type = takeWord(line);
    }
    property.scalar = scalarNamed(type);
    property.name = takeWord(line);
    return property;
  }

  std::vector<PlyElement> readHeader() {
    constexpr double kMostElements = 1e12;
    std::vector<PlyElement> elements;
    while (!rest_.empty()) {
      std::string_view line = takeLine(rest_);
      const std::string_view keyword = takeWord(line);
      if (keyword == "end_header") return elements;
      if (keyword == "format") encoding_ = takeWord(line);
      if (keyword == "element") {
        const std::string name(takeWord(line));
        const double count = parseNumber(takeWord(line)).value_or(-1);
        if (!(count >= 0 && count < kMostElements)) throw damaged();
        elements.push_back({name, static_cast<std::size_t>(count), {}});
      }
      if (keyword != "property") continue;
      if (elements.empty()) throw damaged();
      elements.back().properties.push_back(propertyIn(line));
    }
    throw truncated();
  }

  double takeNumber(Scalar scalar) {
    if (encoding_ == "ascii") {
      const std::string_view word = takeWord(rest_);
      if (word.empty()) throw truncated();
      if (const std::optional<double> number = parseNumber(word)) return *number;
      throw Error("it holds a word where a number should be");
    }
    std::array<std::byte, sizeof(double)> bytes{};
    const std::size_t size = sizeOf(scalar);
    if (rest_.size() < size) throw truncated();
    std::memcpy(bytes.data(), rest_.data(), size);
    rest_.remove_prefix(size);
    if (encoding_ == "binary_big_endian")
      std::reverse(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size));
    return readScalar(bytes.data(), scalar);
  }

  // Returns its position, if it has one.
  std::array<float, 3> takeElement(const PlyElement& element) {
    std::array<float, 3> position{};
    for (const PlyProperty& property : element.properties) {
      const double length = property.lengthScalar ? takeNumber(*property.lengthScalar) : 1;
      const std::size_t axis =
          property.name.size() == 1 ? std::string_view("xyz").find(property.name) : position.size();
      for (std::size_t i = 0; static_cast<double>(i) < length; ++i) {
        const double value = takeNumber(property.scalar);
        if (axis < position.size()) position.at(axis) = static_cast<float>(value);
      }
    }
    return position;
  }

  std::string_view rest_;
  std::string encoding_;
};

// A line for each vertex.
std::string positionLines(const Array& vertices, const std::string& opening) {
  const Element& element = vertices.shape.element;
  if (element.isStruct() || element.lanes < 2 || element.lanes > 4)
    throw Error("a vertex has 2 to 4 numbers, but these elements are " + nameOf(element));
  std::string text;
  for (std::size_t i = 0; i < vertices.shape.extent.count(); ++i) {
    text += opening;
    for (int axis = 0; axis < 3; ++axis)
      text += (axis < element.lanes ? formatNumber(static_cast<float>(vertices.at(i, axis))) : "0") +
              (axis < 2 ? " " : "\n");
  }
  return text;
}

// A grid of vertices is a mesh of quads, and a list is a cloud of points with no faces.
std::vector<std::string> quadsOf(const ArrayShape& shape, std::size_t firstIndex) {
  std::vector<std::string> quads;
  const std::size_t width = shape.extent.width;
  for (std::size_t y = 0; shape.picture && shape.extent.depth == 1 && y + 1 < shape.extent.height; ++y) {
    for (std::size_t x = 0; x + 1 < width; ++x) {
      const std::size_t corner = firstIndex + y * width + x;
      std::string& quad = quads.emplace_back();
      for (const std::size_t index : {corner, corner + 1, corner + width + 1, corner + width})
        quad += " " + std::to_string(index);
    }
  }
  return quads;
}

}  // namespace

Array readObj(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string text = decodedText(bytes);
  std::string_view rest = std::string_view(text).substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  std::vector<float> coordinates;
  for (int lineNumber = 1; !rest.empty(); ++lineNumber) {
    std::string_view line = takeLine(rest);
    if (takeWord(line) != "v") continue;
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> coordinate = parseNumber(takeWord(line));
      if (!coordinate) throw Error("the vertex on line " + std::to_string(lineNumber) + " does not have three numbers");
      coordinates.push_back(static_cast<float>(*coordinate));
    }
  }
  return listOfVertices(coordinates);
}

Array readPly(std::string_view bytes) { return PlyReader(bytes).read(); }

std::string objBytes(const Array& vertices) {
  std::string text = positionLines(vertices, "v ");
  for (const std::string& quad : quadsOf(vertices.shape, 1)) text += "f" + quad + "\n";
  return text;
}

std::string plyBytes(const Array& vertices) {
  const std::vector<std::string> quads = quadsOf(vertices.shape, 0);
  std::string text = "ply\nformat ascii 1.0\nelement vertex " + std::to_string(vertices.shape.extent.count()) +
                     "\nproperty float x\nproperty float y\nproperty float z\n";
  if (!quads.empty())
    text += "element face " + std::to_string(quads.size()) + "\nproperty list uchar int vertex_indices\n";
  text += "end_header\n" + positionLines(vertices, "");
  for (const std::string& quad : quads) text += "4" + quad + "\n";
  return text;
}

}  // namespace kiln::formats
