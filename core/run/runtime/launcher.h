// One launch of a plan, ready to be enqueued again and again.
#pragma once

#include <deque>
#include <memory>
#include <span>

#include "core/base/expression/formula.h"
#include "core/run/runtime/converter.h"

namespace kiln {

using Memories = std::vector<std::shared_ptr<Memory>>;

class Launcher {
public:
  Launcher(Context& context, Launch launch, const std::vector<Program>& programs);

  // Starts the next launch as the plan has it. `live` holds the clock, the pointer and the counters.
  void begin(const Constants& live);
  // What a script changes of that. A larger work-group gets more local memory in proportion.
  void setRanges(std::span<const std::size_t> global, std::span<const std::size_t> local);
  std::byte* bytesOfValue(std::size_t argument) {
    return std::get<ValueArgument>(next_.arguments[argument]).bytes.writable();
  }
  void setResource(std::size_t argument, int resource);
  void setLocalBytes(std::size_t argument, std::size_t bytes) { next_.arguments[argument] = LocalArgument{bytes}; }

  // Its values are plain numbers, which the next `begin` writes over.
  const Launch& next() const { return next_; }
  // Enqueues it, and makes the second copies current. A bypassed pass leaves `event` as it is.
  void enqueue(const Memories& memories, cl::Event* event);
  // Adds it to the context's bursts instead. False if it must be made at once.
  bool holdBack(const Memories& memories, cl::Event* event);
  // Call before `enqueue`, for a launch that has a shadow. `turn` is what its kernel is told.
  void enqueueShadow(const Memories& memories, cl_uint turn);

private:
  // A driver is told only of the arguments that have changed, which matters where launches are short.
  struct Slot {
    std::deque<Formula> formulas;  // one for each live value
    cl::Buffer holder;             // for a value passed by pointer
    cl::Sampler sampler;
    std::vector<std::byte> sentValue;
    cl_mem sentMemory = nullptr;
    std::size_t sentLocalBytes = 0;
  };

  void takeLiveRanges(const Constants& live);
  void fitIntoGroups();
  bool canBeHeldBack() const;
  cl::Kernel kernelIn(const Program& program);
  void sendValue(cl::Kernel& kernel, cl_uint index, const ValueArgument& value);
  // These send to `burst`, or with none to the driver itself.
  void updateValue(cl_uint index, const ValueArgument& value, LaunchBursts* burst);
  void updateMemory(cl_uint index, const cl::Memory& memory, LaunchBursts* burst);
  void sendArguments(const Memories& memories, LaunchBursts* burst);

  Context& context_;
  Launch planned_;
  Launch next_;
  std::optional<Range> sentLocal_;  // of the last launch that the driver took
  cl::Kernel kernel_;
  cl::Kernel shadow_;
  cl::Buffer orders_;  // of the shadow
  std::optional<Converter> converter_;
  std::deque<Slot> slots_;
  std::deque<Formula> sides_;  // of the live ranges, in order
};

}  // namespace kiln
