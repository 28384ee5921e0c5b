// Between the tight RGBA rows that users see and a resource's bytes on the device, with their padding and order.
#pragma once

#include <array>
#include <optional>

#include "core/base/model/plan.h"

namespace kiln {

// Lane c of the pixel at (i, j, k) is the device's number i * x + j * y + k * z + lanes[c].
struct Strides {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t z = 0;
  std::array<std::size_t, 16> lanes{};
};

// None where the two layouts agree.
std::optional<Strides> stridesOf(const Resource& resource);

// The first byte, on the device, of one number of one element.
std::size_t deviceOffsetOf(const Resource& resource, std::size_t element, std::size_t component);

// `array` has the resource's shape. Where the two layouts agree, both functions hand the same memory back.
Blob toDevice(const Resource& resource, const Array& array);
Array fromDevice(const Resource& resource, const Blob& bytes);

}  // namespace kiln
