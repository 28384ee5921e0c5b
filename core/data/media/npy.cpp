#include "core/data/media/npy.h"

#include <algorithm>

#include "core/base/model/text.h"
#include "core/data/media/formats.h"

namespace kiln {
namespace {

// "(480, 640, 4)"
std::string npyShapeOf(const ArrayShape& shape) {
  const auto& [element, extent, picture, packing] = shape;
  std::vector<std::string> sides;
  if (picture && extent.depth > 1) sides.push_back(std::to_string(extent.depth));
  if (picture) sides.push_back(std::to_string(extent.height));
  sides.push_back(std::to_string(picture ? extent.width : extent.count()));
  if (!element.isStruct() && element.lanes > 1) sides.push_back(std::to_string(element.lanes));
  return "(" + joined(sides, ", ") + (sides.size() == 1 ? ",)" : ")");
}

std::string npyTypeOfScalar(Scalar scalar) {
  const std::string byteOrder = sizeOf(scalar) == 1 ? "|" : "<";
  return "'" + byteOrder + std::string(formats::kNpyTypeCodes.at(static_cast<std::size_t>(scalar))) + "'";
}

std::string npyTypeOfStruct(const Element& element) {
  std::vector<Field> fields = element.fields;
  std::ranges::stable_sort(fields, {}, &Field::offset);
  std::vector<std::string> members;
  std::size_t end = 0;
  const auto padTo = [&](std::size_t offset) {
    if (offset > end) members.push_back("('', '|V" + std::to_string(offset - end) + "')");
  };
  for (const Field& field : fields) {
    if (field.offset < end) continue;  // the format cannot say that members of a union overlap
    padTo(field.offset);
    const std::string shape = field.lanes > 1 ? ", (" + std::to_string(field.lanes) + ",)" : "";
    members.push_back("('" + field.name + "', " + npyTypeOfScalar(field.scalar) + shape + ")");
    end = field.offset + field.lanes * sizeOf(field.scalar);
  }
  padTo(element.size);
  return "[" + joined(members, ", ") + "]";
}

// Everything before the values, which start at a multiple of 64 bytes.
std::string npyPreambleOf(const ArrayShape& shape) {
  constexpr std::size_t kAlignment = 64;
  std::string header =
      "{'descr': " + npyTypeOf(shape.element) + ", 'fortran_order': False, 'shape': " + npyShapeOf(shape) + ", }";
  const bool isAscii = std::ranges::all_of(header, [](unsigned char c) { return c < 128; });
  const bool fitsVersion1 = isAscii && header.size() < 65000;
  const std::size_t lengthBytes = fitsVersion1 ? 2 : 4;

  std::string preamble = "\x93NUMPY";
  preamble += fitsVersion1 ? '\1' : '\3';
  preamble += '\0';
  const std::size_t unpadded = preamble.size() + lengthBytes + header.size();
  header.append(kAlignment - 1 - unpadded % kAlignment, ' ');
  header += '\n';
  for (std::size_t i = 0; i < lengthBytes; ++i) preamble += static_cast<char>(header.size() >> (8 * i));
  return preamble + header;
}

}  // namespace

std::string npyTypeOf(const Element& element) {
  return element.isStruct() ? npyTypeOfStruct(element) : npyTypeOfScalar(element.scalar);
}

std::string npyBytes(const Array& array) {
  const Element& element = array.shape.element;
  const Array values = element.isStruct() ? array : formats::firstLanes(array, element.lanes);
  std::string bytes = npyPreambleOf(array.shape);
  bytes.append(values.bytes.as<char>(), values.shape.byteCount());
  return bytes;
}

}  // namespace kiln
