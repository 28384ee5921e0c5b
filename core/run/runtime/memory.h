// One resource on the device: its one or two copies, its initial contents, and the guard after its end.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/base/model/plan.h"
#include "core/data/layout/samples.h"
#include "core/run/runtime/context.h"

namespace kiln {

class Memory {
public:
  // `initial` is device bytes; empty means zeros. The memory itself is undefined until `reset` or `write`.
  Memory(Context& context, Resource resource, const Blob& initial);

  const Resource& resource() const { return resource_; }
  // Takes on the flags of the same resource in a newer plan.
  void adopt(const Resource& resource);

  const cl::Memory& current() const { return current_; }
  // The second copy, for a pass to write; `swap` then makes it current.
  const cl::Memory& second(bool copyFirst);
  void swap() { std::swap(current_, second_); }

  // Trades contents with a resource of the same shape.
  void swapWith(Memory& other) { std::swap(current_, other.current_); }

  // A script may write a resource that no pass does, and what its start writes lasts from frame to frame.
  void markWritten() { resource_.written = true; }
  void setLasting(bool lasting) { lasting_ = lasting; }
  bool isKept() const { return resource_.keep || lasting_; }

  void reset();
  void leaveUnwritten() { zeroed_ = false; }
  void setInitial(const Blob& bytes);
  void write(const Blob& bytes) { write(current_, bytes); }
  void copyFrom(const Memory& other) { copy(other.current_, current_); }
  void read(std::byte* to) { read(context_.queue(), to); }
  void readPart(std::size_t offset, std::span<std::byte> to);
  // A buffer's write is only queued, so `bytes` must live until the queue has been waited for.
  void writePart(std::size_t offset, const Blob& bytes);
  // Lends the device bytes to `use`, without a copy where the device shares the host's memory.
  void view(cl::CommandQueue& queue, const std::function<void(const Blob&)>& use);
  // Lends a buffer or a 2-D image to `use`, to read and to write.
  void map(const std::function<void(const MappedPicture&)>& use);

  // How many bytes past the end the nearest stray write landed, if there was one. Mends the guard.
  std::optional<std::size_t> findOverrun();

private:
  bool isImage() const { return resource_.storage != Storage::Buffer; }
  cl::array<std::size_t, 3> region() const;
  cl::Memory allocate();
  void read(cl::CommandQueue& queue, std::byte* to);
  void write(const cl::Memory& to, const Blob& bytes);
  void copy(const cl::Memory& from, const cl::Memory& to);

  Context& context_;
  Resource resource_;
  cl::Memory current_;
  cl::Memory second_;
  cl::Memory initial_;  // kept on the device, so that a frame starts with no trip through the host
  bool zeroed_ = true;
  bool lasting_ = false;
  Blob zeros_;
  Blob staging_;
};

}  // namespace kiln
