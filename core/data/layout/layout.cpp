#include "core/data/layout/layout.h"

namespace kiln {
namespace {

bool reorders(const Resource& resource) {
  const Layout layout = resource.layout;
  return resource.shape.element.lanes > 1 && layout != Layout::Gray && layout != Layout::Rgb && layout != Layout::Rgba;
}

bool isPlain(const Resource& resource) {
  return !resource.transposed && !reorders(resource) && resource.stored.size == resource.shape.element.size;
}

// Where one of a pixel's lanes lies on the device, in scalars from the pixel's start.
std::size_t placeOfLane(const Resource& resource, std::size_t lane) {
  const Layout layout = resource.layout;
  const std::size_t lanes = resource.shape.element.lanes;
  if (layout == Layout::Planar) return lane * resource.shape.extent.count();
  const bool blueFirst = (layout == Layout::Bgr || layout == Layout::Bgra) && lanes >= 3;
  if (blueFirst && lane < 3) return 2 - lane;
  const bool alphaFirst = layout == Layout::Argb && lanes == 4;
  return alphaFirst ? (lane + 1) % 4 : lane;
}

// Calls `move(host, device)` with the two indices of every scalar.
template <class Move>
void forEachScalar(const ArrayShape& shape, const Strides strides, const Move& move) {
  const auto [width, height, depth] = shape.extent;
  const std::size_t lanes = shape.element.lanes;
  std::size_t host = 0;
  for (std::size_t z = 0; z < depth; ++z) {
    for (std::size_t y = 0; y < height; ++y) {
      const std::size_t row = z * strides.z + y * strides.y;
      for (std::size_t x = 0; x < width; ++x) {
        for (std::size_t lane = 0; lane < lanes; ++lane) move(host++, row + x * strides.x + strides.lanes[lane]);
      }
    }
  }
}

}  // namespace

std::optional<Strides> stridesOf(const Resource& resource) {
  if (resource.stored.isStruct() || isPlain(resource)) return std::nullopt;
  const auto [width, height, depth] = resource.shape.extent;
  const std::size_t lanes = resource.shape.element.lanes;
  const bool planar = resource.layout == Layout::Planar;
  const std::size_t pixel = planar ? 1 : resource.stored.size / sizeOf(resource.stored.scalar);
  Strides strides{pixel, width * pixel, width * height * pixel};
  if (resource.transposed) {
    strides.x = height * pixel;
    strides.y = pixel;
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) strides.lanes.at(lane) = placeOfLane(resource, lane);
  return strides;
}

std::size_t deviceOffsetOf(const Resource& resource, std::size_t element, std::size_t component) {
  const ArrayShape& shape = resource.shape;
  // All the channels of a packed colour are in one number.
  if (shape.packing != Packing::None) component = 0;
  const std::optional<Strides> strides = stridesOf(resource);
  if (!strides) return element * resource.stored.size + componentsOf(shape.element).at(component).offset;
  const std::size_t row = element / shape.extent.width;
  const std::size_t number = element % shape.extent.width * strides->x + row % shape.extent.height * strides->y +
                             row / shape.extent.height * strides->z + strides->lanes.at(component);
  return number * sizeOf(shape.element.scalar);
}

Blob toDevice(const Resource& resource, const Array& array) {
  const std::optional<Strides> strides = stridesOf(resource);
  if (!strides) return array.bytes;
  Blob bytes = Blob::zeros(resource.byteCount());
  withScalarType(resource.stored.scalar, [&]<class T>(T) {
    const T* from = array.bytes.as<T>();
    T* to = bytes.writableAs<T>();
    forEachScalar(resource.shape, *strides, [=](std::size_t host, std::size_t device) { to[device] = from[host]; });
  });
  return bytes;
}

Array fromDevice(const Resource& resource, const Blob& bytes) {
  const std::optional<Strides> strides = stridesOf(resource);
  if (!strides) return {resource.shape, bytes};
  Array array = Array::zeros(resource.shape);
  withScalarType(resource.stored.scalar, [&]<class T>(T) {
    const T* from = bytes.as<T>();
    T* to = array.bytes.writableAs<T>();
    forEachScalar(resource.shape, *strides, [=](std::size_t host, std::size_t device) { to[host] = from[device]; });
  });
  return array;
}

}  // namespace kiln
