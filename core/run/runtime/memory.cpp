#include "core/run/runtime/memory.h"

#include <algorithm>
#include <cstring>

namespace kiln {
namespace {

constexpr cl::array<std::size_t, 3> kOrigin{};

// Not zeros, so that a stray write of zeros shows, but next to nothing as a float or a byte to a stray read.
const std::vector<std::uint8_t>& guardBytes(std::size_t size) {
  static std::vector<std::uint8_t> bytes;
  while (bytes.size() < size) bytes.insert(bytes.end(), {3, 1, 2, 1});
  return bytes;
}

cl_channel_type channelTypeOf(Scalar scalar, bool normalized) {
  switch (scalar) {
    case Scalar::Char: return normalized ? CL_SNORM_INT8 : CL_SIGNED_INT8;
    case Scalar::UChar: return normalized ? CL_UNORM_INT8 : CL_UNSIGNED_INT8;
    case Scalar::Short: return normalized ? CL_SNORM_INT16 : CL_SIGNED_INT16;
    case Scalar::UShort: return normalized ? CL_UNORM_INT16 : CL_UNSIGNED_INT16;
    case Scalar::Int: return CL_SIGNED_INT32;
    case Scalar::UInt: return CL_UNSIGNED_INT32;
    case Scalar::Half: return CL_HALF_FLOAT;
    default: return CL_FLOAT;
  }
}

cl::ImageFormat formatOf(const Resource& resource) {
  const Scalar scalar = resource.stored.scalar;
  const cl_channel_order order = resource.stored.size == sizeOf(scalar) ? CL_R : CL_RGBA;
  return {order, channelTypeOf(scalar, resource.normalized)};
}

// The mapping ends with the blob.
Blob mapped(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_map_flags flags, std::size_t size) {
  auto* start = static_cast<std::byte*>(queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, size));
  const auto unmap = [queue, buffer](std::byte* memory) {
    clEnqueueUnmapMemObject(queue(), buffer(), memory, 0, nullptr, nullptr);
  };
  return {std::shared_ptr<std::byte>(start, unmap), size};
}

cl::Buffer asBuffer(const cl::Memory& memory) { return cl::Buffer(memory(), true); }
// The queue's image calls take any kind of image, under the name of one.
cl::Image2D asImage(const cl::Memory& memory) { return cl::Image2D(memory(), true); }

cl::Buffer bufferUnder(const cl::Memory& image) {
  cl_mem buffer = nullptr;
  asImage(image).getImageInfo(CL_IMAGE_BUFFER, &buffer);
  return cl::Buffer(buffer, true);
}

}  // namespace

Memory::Memory(Context& context, Resource resource, const Blob& initial)
    : context_(context), resource_(std::move(resource)) {
  current_ = allocate();
  if (!initial.empty()) setInitial(initial);
}

void Memory::adopt(const Resource& resource) {
  // The guard stays as it was allocated.
  const std::size_t slack = resource_.slack;
  resource_ = resource;
  resource_.slack = slack;
}

cl::array<std::size_t, 3> Memory::region() const {
  const Extent& extent = resource_.shape.extent;
  return {extent.width, extent.height, extent.depth};
}

cl::Memory Memory::allocate() {
  const cl::Context& context = context_.context();
  const cl::ImageFormat format = formatOf(resource_);
  const auto [width, height, depth] = resource_.shape.extent;
  constexpr cl_mem_flags kFlags = CL_MEM_READ_WRITE;
  switch (resource_.storage) {
    case Storage::Image1d: return cl::Image1D(context, kFlags, format, width);
    case Storage::Image1dBuffer:
      return cl::Image1DBuffer(context, kFlags, format, width, cl::Buffer(context, kFlags, resource_.byteCount()));
    case Storage::Image1dArray: return cl::Image1DArray(context, kFlags, format, height, width, 0);
    case Storage::Image2d: return cl::Image2D(context, kFlags, format, width, height);
    case Storage::Image2dArray: return cl::Image2DArray(context, kFlags, format, depth, width, height, 0, 0);
    case Storage::Image3d: return cl::Image3D(context, kFlags, format, width, height, depth);
    case Storage::Buffer: break;
  }
  cl::Buffer buffer(context, kFlags, resource_.byteCount() + resource_.slack);
  if (resource_.slack > 0)
    context_.queue().enqueueWriteBuffer(buffer, CL_TRUE, resource_.byteCount(), resource_.slack,
                                        guardBytes(resource_.slack).data());
  return buffer;
}

void Memory::write(const cl::Memory& to, const Blob& bytes) {
  if (isImage()) {
    context_.queue().enqueueWriteImage(asImage(to), CL_TRUE, kOrigin, region(), 0, 0, bytes.data());
  } else {
    context_.queue().enqueueWriteBuffer(asBuffer(to), CL_TRUE, 0, resource_.byteCount(), bytes.data());
  }
}

void Memory::copy(const cl::Memory& from, const cl::Memory& to) {
  if (resource_.storage == Storage::Image1dBuffer) {
    // PoCL cannot copy such an image, only the buffer that it lies in.
    context_.queue().enqueueCopyBuffer(bufferUnder(from), bufferUnder(to), 0, 0, resource_.byteCount());
  } else if (isImage()) {
    context_.queue().enqueueCopyImage(asImage(from), asImage(to), kOrigin, kOrigin, region());
  } else {
    context_.queue().enqueueCopyBuffer(asBuffer(from), asBuffer(to), 0, 0, resource_.byteCount());
  }
}

void Memory::read(cl::CommandQueue& queue, std::byte* to) {
  if (isImage()) {
    queue.enqueueReadImage(asImage(current_), CL_TRUE, kOrigin, region(), 0, 0, to);
  } else {
    queue.enqueueReadBuffer(asBuffer(current_), CL_TRUE, 0, resource_.byteCount(), to);
  }
}

void Memory::readPart(std::size_t offset, std::span<std::byte> to) {
  if (!isImage()) {
    context_.queue().enqueueReadBuffer(asBuffer(current_), CL_TRUE, offset, to.size(), to.data());
    return;
  }
  view(context_.queue(), [&](const Blob& whole) { std::memcpy(to.data(), whole.data() + offset, to.size()); });
}

void Memory::writePart(std::size_t offset, const Blob& bytes) {
  if (!isImage()) {
    context_.queue().enqueueWriteBuffer(asBuffer(current_), CL_FALSE, offset, bytes.size(), bytes.data());
    return;
  }
  Blob whole = Blob::zeros(resource_.byteCount());
  if (bytes.size() < whole.size()) read(whole.writable());
  std::memcpy(whole.writable() + offset, bytes.data(), bytes.size());
  write(whole);
}

const cl::Memory& Memory::second(bool copyFirst) {
  const bool fresh = second_() == nullptr;
  if (fresh) second_ = allocate();
  if (copyFirst || fresh) copy(current_, second_);
  return second_;
}

void Memory::setInitial(const Blob& bytes) {
  if (initial_() == nullptr) initial_ = allocate();
  write(initial_, bytes);
}

void Memory::reset() {
  if (initial_() != nullptr) return copy(initial_, current_);
  if (!zeroed_) return;
  if (context_.sharesMemory()) {
    // CPU drivers fill element by element, several times slower than they copy. Untouched zeros take no memory.
    if (zeros_.empty()) zeros_ = Blob::zeros(resource_.byteCount());
    write(current_, zeros_);
  } else if (isImage()) {
    context_.queue().enqueueFillImage(asImage(current_), cl_uint4{}, kOrigin, region());
  } else {
    context_.queue().enqueueFillBuffer(asBuffer(current_), cl_uchar{}, 0, resource_.byteCount());
  }
}

void Memory::view(cl::CommandQueue& queue, const std::function<void(const Blob&)>& use) {
  const std::size_t size = resource_.byteCount();
  if (context_.sharesMemory() && !isImage()) return use(mapped(queue, asBuffer(current_), CL_MAP_READ, size));
  if (staging_.empty() && context_.sharesMemory()) {
    staging_ = Blob::zeros(size);
  } else if (staging_.empty()) {
    // A GPU reads into pinned memory about five times faster.
    const cl::Buffer pinned(context_.context(), CL_MEM_ALLOC_HOST_PTR, size);
    staging_ = mapped(queue, pinned, CL_MAP_READ | CL_MAP_WRITE, size);
  }
  read(queue, staging_.writable());
  use(staging_);
}

void Memory::map(const std::function<void(const MappedPicture&)>& use) {
  constexpr cl_map_flags kBothWays = CL_MAP_READ | CL_MAP_WRITE;
  const cl::CommandQueue& queue = context_.queue();
  const Extent& extent = resource_.shape.extent;
  std::size_t rowPitch = (resource_.transposed ? extent.height : extent.width) * resource_.stored.size;
  auto* start = static_cast<std::byte*>(
      isImage() ? queue.enqueueMapImage(asImage(current_), CL_TRUE, kBothWays, kOrigin, region(), &rowPitch, nullptr)
                : queue.enqueueMapBuffer(asBuffer(current_), CL_TRUE, kBothWays, 0, resource_.byteCount()));
  use({start, rowPitch});
  queue.enqueueUnmapMemObject(current_, start);
}

std::optional<std::size_t> Memory::findOverrun() {
  constexpr std::size_t kWatched = 64 << 10;
  const std::size_t size = std::min(resource_.slack, kWatched);
  if (size == 0) return std::nullopt;
  std::vector<std::uint8_t> found(size);
  const std::vector<std::uint8_t>& guard = guardBytes(size);
  context_.queue().enqueueReadBuffer(asBuffer(current_), CL_TRUE, resource_.byteCount(), size, found.data());
  if (std::memcmp(found.data(), guard.data(), size) == 0) return std::nullopt;
  context_.queue().enqueueWriteBuffer(asBuffer(current_), CL_TRUE, resource_.byteCount(), size, guard.data());
  return std::ranges::mismatch(found, guard).in1 - found.begin();
}

}  // namespace kiln
