// Turns raw values into a picture for the screen.
#pragma once

#include "core/base/model/array.h"
#include "core/base/model/view.h"

namespace kiln {

// The bytes that `toPicture` writes.
inline std::size_t pictureBytes(const ArrayShape& shape) { return shape.extent.width * shape.extent.height * 4; }

// Fills `pixels` if given, which must hold `pictureBytes`. One lane is gray, two are red and green, and lanes past
// the fourth are not shown. Not for structs.
Picture toPicture(const Array& array, const View& view = {}, Blob pixels = {});

// Shares its pixels.
Array arrayOf(const Picture& picture);

// Colours packed in integers as uchar4 in RGBA order. Any other array comes back as it is.
Array unpacked(const Array& array);

}  // namespace kiln
