#include "app/layer/snapshot.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

namespace kiln::layer {
namespace {

constexpr std::array<std::size_t, 3> kOrigin{};

template <class Value>
Value memoryInfo(cl_mem memory, cl_mem_info name) {
  return infoOf<Value>(driver().clGetMemObjectInfo, memory, name);
}

journal::Memory describeMemory(cl_mem memory) {
  const auto type = memoryInfo<cl_mem_object_type>(memory, CL_MEM_TYPE);
  if (type == CL_MEM_OBJECT_BUFFER) return {memoryInfo<std::size_t>(memory, CL_MEM_SIZE)};
  const auto sizeCalled = [&](cl_image_info name) {
    return std::max<std::size_t>(infoOf<std::size_t>(driver().clGetImageInfo, memory, name), 1);
  };
  journal::Sizes sides{sizeCalled(CL_IMAGE_WIDTH), sizeCalled(CL_IMAGE_HEIGHT), sizeCalled(CL_IMAGE_DEPTH)};
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) sides[1] = sizeCalled(CL_IMAGE_ARRAY_SIZE);
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) sides[2] = sizeCalled(CL_IMAGE_ARRAY_SIZE);
  const auto format = infoOf<cl_image_format>(driver().clGetImageInfo, memory, CL_IMAGE_FORMAT);
  return {sides[0] * sides[1] * sides[2] * sizeCalled(CL_IMAGE_ELEMENT_SIZE),
          {format.image_channel_order, format.image_channel_data_type, sides}};
}

// Where it lies in the buffer that it is a part of, or an image of.
struct Stretch {
  cl_mem whole = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;
};

Stretch stretchOf(cl_mem memory) {
  Stretch stretch{memory};
  while (cl_mem parent = memoryInfo<cl_mem>(stretch.whole, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    stretch.begin += memoryInfo<std::size_t>(stretch.whole, CL_MEM_OFFSET);
    stretch.whole = parent;
  }
  stretch.end = stretch.begin + memoryInfo<std::size_t>(memory, CL_MEM_SIZE);
  return stretch;
}

bool overlap(cl_mem one, cl_mem other) {
  const Stretch a = stretchOf(one);
  const Stretch b = stretchOf(other);
  return one != other && a.whole == b.whole && a.begin < b.end && b.begin < a.end;
}

std::optional<journal::Happening> obstacleIn(const KernelFacts& kernel, const journal::Captured& record) {
  if (record.source.empty()) return journal::Happening::NoSource;
  if (kernel.followsSharedPointers || std::ranges::any_of(kernel.arguments, &KernelArgument::isSharedPointer))
    return journal::Happening::SharedVirtualMemory;
  const auto isPipe = [](const KernelArgument& argument) {
    return argument.memory != nullptr &&
           memoryInfo<cl_mem_object_type>(argument.memory, CL_MEM_TYPE) == CL_MEM_OBJECT_PIPE;
  };
  if (std::ranges::any_of(kernel.arguments, isPipe)) return journal::Happening::OtherArgument;
  return std::nullopt;
}

}  // namespace

std::shared_ptr<Snapshot> Snapshot::of(journal::Captured record, const KernelFacts& kernel, cl_command_queue queue) {
  if (const std::optional<journal::Happening> obstacle = obstacleIn(kernel, record)) {
    remark({*obstacle, kernel.name});
    return nullptr;
  }
  std::vector<cl_mem> memories;
  for (const KernelArgument& argument : kernel.arguments) {
    const auto known = std::ranges::find(memories, argument.memory);
    record.arguments.push_back(argument.passed);
    record.arguments.back().memory = known - memories.begin();
    if (argument.memory != nullptr && known == memories.end()) memories.push_back(argument.memory);
  }
  // Room for the contents before and after. What the launch leaves unchanged is given back.
  std::int64_t bytes = 0;
  for (cl_mem memory : memories) {
    journal::Memory& described = record.memories.emplace_back(describeMemory(memory));
    described.overlapsAnother = std::ranges::any_of(memories, [&](cl_mem other) { return overlap(memory, other); });
    bytes += 2 * static_cast<std::int64_t>(described.bytes);
  }
  std::atomic<std::int64_t>& left = spool().counters().bytesLeft;
  if (left.fetch_sub(bytes) >= bytes) return std::make_shared<Snapshot>(std::move(record), std::move(memories), queue);
  left += bytes;
  remark({journal::Happening::OverTheLimit, kernel.name, std::to_string(bytes)});
  return nullptr;
}

Snapshot::Snapshot(journal::Captured record, std::vector<cl_mem> memories, cl_command_queue queue)
    : record_(std::move(record)), memories_(std::move(memories)), queue_(queue) {}

// The driver may still be writing into the contents.
Snapshot::~Snapshot() { awaitReads(after_); }

cl_int Snapshot::queueRead(std::size_t memory, std::string& contents, std::span<const cl_event> awaited,
                           cl_event& event) {
  const cl_icd_dispatch& cl = driver();
  cl_mem from = memories_[memory];
  const journal::Sizes& sides = record_.memories[memory].image.sides;
  const std::size_t bytes = record_.memories[memory].bytes;
  const auto count = static_cast<cl_uint>(awaited.size());
  const cl_event* list = awaited.empty() ? nullptr : awaited.data();
  contents.resize(bytes);
  const bool isClosed =
      (memoryInfo<cl_mem_flags>(from, CL_MEM_FLAGS) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0;
  if (!isClosed && sides.empty())
    return cl.clEnqueueReadBuffer(queue_, from, CL_FALSE, 0, bytes, contents.data(), count, list, &event);
  if (!isClosed)
    return cl.clEnqueueReadImage(queue_, from, CL_FALSE, kOrigin.data(), sides.data(), 0, 0, contents.data(), count,
                                 list, &event);

  // The host may not read it, but the device may copy it.
  cl_int status = CL_SUCCESS;
  cl_mem open =
      cl.clCreateBuffer(memoryInfo<cl_context>(from, CL_MEM_CONTEXT), CL_MEM_READ_WRITE, bytes, nullptr, &status);
  if (status != CL_SUCCESS) return status;
  cl_event copied = nullptr;
  status = sides.empty() ? cl.clEnqueueCopyBuffer(queue_, from, open, 0, 0, bytes, count, list, &copied)
                         : cl.clEnqueueCopyImageToBuffer(queue_, from, open, kOrigin.data(), sides.data(), 0, count,
                                                         list, &copied);
  if (status == CL_SUCCESS) {
    status = cl.clEnqueueReadBuffer(queue_, open, CL_FALSE, 0, bytes, contents.data(), 1, &copied, &event);
    cl.clReleaseEvent(copied);
  }
  cl.clReleaseMemObject(open);
  return status;
}

void Snapshot::queueReads(Reading& reading, std::span<const cl_event> awaited) {
  reading.contents.resize(memories_.size());
  for (std::size_t i = 0; i < memories_.size() && reading.isSound; ++i) {
    cl_event event = nullptr;
    reading.isSound = queueRead(i, reading.contents[i], awaited, event) == CL_SUCCESS;
    if (reading.isSound) reading.events.push_back(event);
  }
  driver().clFlush(queue_);
}

void Snapshot::awaitReads(Reading& reading) {
  for (cl_event event : std::exchange(reading.events, {})) {
    reading.isSound &= driver().clWaitForEvents(1, &event) == CL_SUCCESS;
    driver().clReleaseEvent(event);
  }
}

void Snapshot::storeBefore() {
  awaitReads(before_);
  for (std::size_t i = 0; i < memories_.size() && before_.isSound; ++i)
    before_.isSound = journal::store(spool().contentsPath(record_.id, i, journal::Moment::Before), before_.contents[i]);
  if (before_.isSound) return spool().append(record_);
  remark({journal::Happening::Unreadable, record_.kernel});
}

cl_event Snapshot::takeBefore(std::span<const cl_event> awaited, bool mayWait) {
  queueReads(before_, awaited);
  const auto context = infoOf<cl_context>(driver().clGetCommandQueueInfo, queue_, CL_QUEUE_CONTEXT);
  cl_event gate = mayWait ? nullptr : driver().clCreateUserEvent(context, nullptr);
  if (gate == nullptr) {
    storeBefore();
    return nullptr;
  }
  driver().clRetainEvent(gate);
  std::thread([snapshot = shared_from_this(), gate] {
    snapshot->storeBefore();
    driver().clSetUserEventStatus(gate, CL_COMPLETE);
    driver().clReleaseEvent(gate);
  }).detach();
  return gate;
}

void Snapshot::askForAfter(cl_event launch) { queueReads(after_, {&launch, 1}); }

void Snapshot::storeAfter() {
  awaitReads(after_);
  if (!before_.isSound) return;
  journal::Completed completed{record_.id};
  for (std::size_t i = 0; i < memories_.size() && after_.isSound; ++i) {
    if (after_.contents[i] == before_.contents[i]) {
      spool().counters().bytesLeft += std::ssize(after_.contents[i]);
      continue;
    }
    completed.changed.push_back(i);
    after_.isSound = journal::store(spool().contentsPath(record_.id, i, journal::Moment::After), after_.contents[i]);
  }
  if (after_.isSound) return spool().append(completed);
  remark({journal::Happening::Unreadable, record_.kernel});
}

}  // namespace kiln::layer
