#include "core/runtime/presenter.h"

#include <algorithm>
#include <cstring>

#include "core/display/display.h"
#include "core/layout/layout.h"

namespace kiln {
namespace {

Array thinned(const Array& array, std::size_t longestSide) {
  const Extent& full = array.shape.extent;
  const std::size_t step = (std::max(full.width, full.height) + longestSide - 1) / longestSide;
  ArrayShape shape = array.shape;
  shape.extent = {std::max<std::size_t>(full.width / step, 1), std::max<std::size_t>(full.height / step, 1)};
  Array small = Array::zeros(shape);
  const std::size_t size = shape.element.size;
  for (std::size_t i = 0; i < shape.extent.count(); ++i) {
    const std::size_t source = (i / shape.extent.width * full.width + i % shape.extent.width) * step;
    std::memcpy(small.bytes.writable() + i * size, array.bytes.data() + source * size, size);
  }
  return small;
}

}  // namespace

Shown Presenter::show(Memory& memory, const View& view, std::size_t longestSide) {
  const Resource& resource = memory.resource();
  const auto start = std::chrono::steady_clock::now();
  Shown shown;
  memory.view([&](const Blob& bytes) {
    shown.download = std::chrono::steady_clock::now() - start;
    const Array array = fromDevice(resource, bytes);
    if (longestSide > 0) {
      shown.picture = toPicture(thinned(array, longestSide), view);
      return;
    }
    if (pixels_.size() != pictureBytes(resource.shape)) pixels_ = sharedBlob(pictureBytes(resource.shape));
    shown.picture = toPicture(array, view, pixels_);
  });
  return shown;
}

Values Presenter::read(Memory& memory) {
  Blob bytes = sharedBlob(memory.resource().byteCount());
  const auto start = std::chrono::steady_clock::now();
  memory.read(bytes.writable());
  const Milliseconds download = std::chrono::steady_clock::now() - start;
  return {fromDevice(memory.resource(), bytes), download};
}

}  // namespace kiln
