// Raw values on the host: a file's contents, or a resource read back from the device.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "core/base/model/blob.h"
#include "core/base/model/element.h"

namespace kiln {

struct Extent {
  std::size_t width = 1;
  std::size_t height = 1;
  std::size_t depth = 1;
  bool operator==(const Extent&) const = default;
  std::size_t count() const { return width * height * depth; }
};

// A whole colour in one 32-bit integer, named from the lowest byte up: Bgra is 0xAARRGGBB.
enum class Packing { None, Rgba, Bgra };

// What an array holds, without its values. Lanes are tight, in RGBA order; row 0 is the top.
struct ArrayShape {
  Element element;
  Extent extent;
  bool picture = true;  // otherwise a list of `extent.width` elements
  Packing packing = Packing::None;
  bool operator==(const ArrayShape&) const = default;
  std::size_t byteCount() const { return extent.count() * element.size; }
};

struct Array {
  ArrayShape shape;
  Blob bytes;
  std::vector<std::size_t> axes;  // as an array file has them, the outermost first; else empty

  static Array zeros(const ArrayShape& shape) { return {shape, Blob::zeros(shape.byteCount())}; }
  // One lane of one element; not for structs.
  double at(std::size_t index, int lane = 0) const {
    const Element& element = shape.element;
    return readScalar(bytes.data() + index * element.size + lane * sizeOf(element.scalar), element.scalar);
  }
};

// What a view in three dimensions is drawn from. Any but `values` may be empty.
struct SceneArrays {
  Array values;
  Array colors;
  Array indices;
  Array normals;
};

// In order.
using NamedArrays = std::vector<std::pair<std::string, Array>>;

}  // namespace kiln
