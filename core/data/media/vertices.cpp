// Reads meshes and point clouds: .obj and .ply.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "core/base/files/encoding.h"
#include "core/base/model/text.h"
#include "core/data/media/formats.h"

namespace kiln::formats {
namespace {

template <class Number>
Array listOfTriples(const std::vector<Number>& numbers, Scalar scalar) {
  const ArrayShape shape{Element::tight(scalar, 3), {numbers.size() / 3}, false};
  return {shape, Blob::copyOf(reinterpret_cast<const std::byte*>(numbers.data()), shape.byteCount())};
}

struct MeshParts {
  std::vector<float> coordinates;
  std::vector<float> colors;
  std::vector<double> corners;  // three to a triangle

  // A polygon becomes a fan of triangles.
  void addFace(const std::vector<double>& polygon) {
    for (std::size_t i = 2; i < polygon.size(); ++i)
      corners.insert(corners.end(), {polygon[0], polygon[i - 1], polygon[i]});
  }

  Array part(const std::string& name) const {
    if (coordinates.empty()) throw Error("it has no vertices");
    if (name.empty()) return listOfTriples(coordinates, Scalar::Float);
    if (name == "faces") return faces();
    if (name != "colors") throw Error("a mesh has no part '" + name + "'." + suggestion(name, {"faces", "colors"}));
    if (colors.size() != coordinates.size()) throw Error("its vertices have no colours");
    return listOfTriples(colors, Scalar::Float);
  }

  Array faces() const {
    if (corners.empty()) throw Error("it has no faces");
    const std::size_t vertices = coordinates.size() / 3;
    const auto isAVertex = [&](double corner) { return corner >= 0 && corner < static_cast<double>(vertices); };
    if (!std::ranges::all_of(corners, isAVertex))
      throw Error("a face has a corner that is none of its " + std::to_string(vertices) + " vertices");
    return listOfTriples(std::vector<std::int32_t>(corners.begin(), corners.end()), Scalar::Int);
  }
};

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

  Array read(const std::string& part) {
    for (const PlyElement& element : readHeader()) {
      const bool isVertex = element.name == "vertex";
      for (const char* axis : {"x", "y", "z"}) {
        if (isVertex && std::ranges::count(element.properties, axis, &PlyProperty::name) == 0)
          throw Error(std::string("its vertices have no ") + axis);
      }
      for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) takeElement(element);
      if (isVertex && part != "faces") break;
    }
    return mesh_.part(part);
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

  void takeElement(const PlyElement& element) {
    constexpr std::array<std::string_view, 6> kKept{"x", "y", "z", "red", "green", "blue"};
    std::array<float, kKept.size()> vertex{};
    bool hasColor = false;
    std::vector<double> numbers;
    for (const PlyProperty& property : element.properties) {
      const double length = property.lengthScalar ? takeNumber(*property.lengthScalar) : 1;
      numbers.clear();
      while (static_cast<double>(numbers.size()) < length) numbers.push_back(takeNumber(property.scalar));
      if (element.name == "face" && property.name.starts_with("vertex_ind")) mesh_.addFace(numbers);
      const std::size_t place = std::ranges::find(kKept, property.name) - kKept.begin();
      if (place == kKept.size() || numbers.empty()) continue;
      const bool isColor = place >= 3;
      hasColor |= isColor;
      vertex.at(place) = static_cast<float>(numbers.back() / (isColor && !isFloat(property.scalar) ? 255 : 1));
    }
    if (element.name != "vertex") return;
    mesh_.coordinates.insert(mesh_.coordinates.end(), vertex.begin(), vertex.begin() + 3);
    if (hasColor) mesh_.colors.insert(mesh_.colors.end(), vertex.begin() + 3, vertex.end());
  }

  MeshParts mesh_;
  std::string_view rest_;
  std::string encoding_;
};

// A corner is "7", "7/2" or "7/2/5". It counts from 1, or back from the latest vertex.
double cornerIn(std::string_view word, std::size_t vertices) {
  const double number = parseNumber(word.substr(0, word.find('/'))).value_or(0);
  return number < 0 ? static_cast<double>(vertices) + number : number - 1;
}

}  // namespace

Array readObj(std::string_view bytes, const std::string& part) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string text = decodedText(bytes);
  std::string_view rest = std::string_view(text).substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  MeshParts mesh;
  for (int lineNumber = 1; !rest.empty(); ++lineNumber) {
    std::string_view line = takeLine(rest);
    line = line.substr(0, line.find('#'));
    const std::string_view keyword = takeWord(line);
    if (keyword != "v" && keyword != "f") continue;
    std::vector<double> numbers;
    for (std::string_view word = takeWord(line); !word.empty(); word = takeWord(line)) {
      const auto number = keyword == "f" ? cornerIn(word, mesh.coordinates.size() / 3) : parseNumber(word);
      if (!number) break;
      numbers.push_back(*number);
    }
    if (keyword == "f") {
      mesh.addFace(numbers);
      continue;
    }
    if (numbers.size() < 3)
      throw Error("the vertex on line " + std::to_string(lineNumber) + " does not have three numbers");
    mesh.coordinates.insert(mesh.coordinates.end(), numbers.begin(), numbers.begin() + 3);
    if (numbers.size() >= 6) mesh.colors.insert(mesh.colors.end(), numbers.begin() + 3, numbers.begin() + 6);
  }
  return mesh.part(part);
}

Array readPly(std::string_view bytes, const std::string& part) { return PlyReader(bytes).read(part); }

}  // namespace kiln::formats
