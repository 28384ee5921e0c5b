// Between the tight RGBA rows that users see and a resource's bytes on the device, with their padding and order.
#pragma once

#include "core/model/plan.h"

namespace kiln {

// `array` has the resource's shape. Where the two layouts agree, both functions hand the same memory back.
Blob toDevice(const Resource& resource, const Array& array);
Array fromDevice(const Resource& resource, const Blob& bytes);

}  // namespace kiln
