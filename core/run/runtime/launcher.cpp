#include "core/run/runtime/launcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <utility>

#include "core/base/model/error.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"

namespace kiln {
namespace {

cl::NDRange rangeOf(const Range& range) {
  switch (range.size()) {
    case 1: return {range[0]};
    case 2: return {range[0], range[1]};
    case 3: return {range[0], range[1], range[2]};
    default: return cl::NullRange;
  }
}

cl::Sampler samplerOf(const cl::Context& context, const SamplerArgument& sampler) {
  constexpr cl_addressing_mode kModes[] = {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                           CL_ADDRESS_MIRRORED_REPEAT};
  const cl_bool normalized = sampler.normalized ? CL_TRUE : CL_FALSE;
  const cl_filter_mode filter = sampler.filter == Filter::Linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
  return {context, normalized, kModes[static_cast<int>(sampler.address)], filter};
}

// An integer is rounded down, but 2.9999999999 from `time * 60` is meant as 3.
double roundedFor(Scalar scalar, double number) { return isFloat(scalar) ? number : std::floor(number + 1e-9); }

std::size_t bytesBehind(const BoundArgument& argument, const Memories& memories) {
  if (const auto* memory = std::get_if<MemoryArgument>(&argument))
    return memories[memory->resource]->resource().byteCount();
  return std::get<LocalArgument>(argument).bytes;
}

// Side by side, so that a tile with a halo has room too.
double growthOfGroup(const Range& from, const Range& to) {
  double growth = 1;
  for (std::size_t i = 0; i < to.size(); ++i)
    growth *= std::max(1.0, static_cast<double>(to[i]) / static_cast<double>(i < from.size() ? from[i] : 1));
  return growth;
}

}  // namespace

Launcher::Launcher(Context& context, Launch launch, const std::vector<Program>& programs)
    : context_(context), planned_(std::move(launch)), next_(planned_) {
  if (planned_.kernel.empty()) return;
  if (std::optional<Shadow>& shadow = planned_.shadow) {
    shadow_ = kernelIn(programs.at(shadow->program));
    orders_ = cl::Buffer(context.context(), CL_MEM_READ_ONLY, shadow->orders.size());
    context.queue().enqueueWriteBuffer(orders_, CL_TRUE, 0, shadow->orders.size(), shadow->orders.data());
  }
  if (!planned_.shadow || !planned_.shadow->standsAlone) kernel_ = kernelIn(programs.at(planned_.program));
  for (BoundArgument& argument : next_.arguments) {
    Slot& slot = slots_.emplace_back();
    if (const auto* sampler = std::get_if<SamplerArgument>(&argument)) {
      slot.sampler = samplerOf(context.context(), *sampler);
      if (kernel_() != nullptr) kernel_.setArg(slots_.size() - 1, slot.sampler);
    }
    if (auto* value = std::get_if<ValueArgument>(&argument)) {
      value->bytes = Blob::copyOf(value->bytes.data(), value->bytes.size());
      for (const LiveValue& live : std::exchange(value->live, {})) slot.formulas.emplace_back(live.expression);
      if (value->byPointer) slot.holder = cl::Buffer(context.context(), CL_MEM_READ_ONLY, value->bytes.size());
    }
  }
  const LiveRanges live = std::exchange(next_.live, {});
  for (const std::vector<LiveFormula>* range : {&live.global, &live.local, &live.offset}) {
    for (const LiveFormula& side : *range) sides_.emplace_back(side.expression).assign(side.constants);
  }
}

cl::Kernel Launcher::kernelIn(const Program& program) {
  const BuiltProgram& built = context_.build(program.text, program.options);
  if (!built.result.ok) throw Error(Fault::Build, "The program does not build: " + built.result.log);
  return {built.program, planned_.kernel.c_str()};
}

void Launcher::begin(const Constants& live) {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const auto* value = std::get_if<ValueArgument>(&planned_.arguments[i]);
    if (value == nullptr) {
      next_.arguments[i] = planned_.arguments[i];
      continue;
    }
    std::byte* bytes = bytesOfValue(i);
    std::memcpy(bytes, value->bytes.data(), value->bytes.size());
    for (std::size_t lane = 0; lane < value->live.size(); ++lane) {
      const LiveValue& part = value->live[lane];
      Formula& formula = slots_[i].formulas[lane];
      formula.assign(live);
      // Last, since a field of the user's may bear a live name.
      formula.assign(part.constants);
      writeScalar(bytes + part.offset, part.scalar, roundedFor(part.scalar, formula.evaluate()));
    }
  }
  next_.global = planned_.global;
  next_.local = planned_.local;
  next_.offset = planned_.offset;
  if (!sides_.empty()) takeLiveRanges(live);
}

// As for any size, one that comes to nothing is 1.
void Launcher::takeLiveRanges(const Constants& live) {
  auto side = sides_.begin();
  const auto take = [&](const std::vector<LiveFormula>& said, double least) {
    Range range;
    for (const LiveFormula& text : said) {
      side->assign(live);
      const double value = roundedFor(Scalar::Long, side++->evaluate());
      if (!(value <= limits::kWorkItems) || (least == 0 && value < 0))
        throw Error(fmt::format("A range of '{}' cannot be {}, which '{}' comes to.", next_.name, formatNumber(value),
                                text.expression));
      range.push_back(static_cast<std::size_t>(std::max(value, least)));
    }
    return range;
  };
  const Range global = take(planned_.live.global, 1);
  const Range local = take(planned_.live.local, 1);
  if (!planned_.live.offset.empty()) next_.offset = take(planned_.live.offset, 0);
  setRanges(global, local);
}

void Launcher::setRanges(std::span<const std::size_t> global, std::span<const std::size_t> local) {
  if (!global.empty()) next_.global.assign(global.begin(), global.end());
  if (local.empty()) return;
  next_.local.assign(local.begin(), local.end());
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const auto* planned = std::get_if<LocalArgument>(&planned_.arguments[i]);
    if (planned == nullptr) continue;
    setLocalBytes(i, static_cast<std::size_t>(
                         std::ceil(static_cast<double>(planned->bytes) * growthOfGroup(planned_.local, next_.local))));
  }
}

// A pass that reads a resource through one argument and writes it through another needs two copies of it.
void Launcher::setResource(std::size_t argument, int resource) {
  std::get<MemoryArgument>(next_.arguments[argument]).resource = resource;
  for (BoundArgument& one : next_.arguments) {
    auto* writer = std::get_if<MemoryArgument>(&one);
    if (writer == nullptr || !writer->written) continue;
    writer->secondCopy = std::ranges::any_of(next_.arguments, [&](const BoundArgument& other) {
      const auto* reader = std::get_if<MemoryArgument>(&other);
      return reader != nullptr && !reader->written && reader->resource == writer->resource;
    });
  }
}

void Launcher::fitIntoGroups() {
  Range& global = next_.global;
  Range& local = next_.local;
  if (!next_.offset.empty()) next_.offset.resize(global.size());
  if (local.empty()) return;
  while (local.size() > global.size() && local.back() == 1) local.pop_back();
  bool divides = local.size() <= global.size() && std::ranges::count(local, 0U) == 0;
  if (divides) local.resize(global.size(), 1);
  for (std::size_t i = 0; i < global.size() && divides; ++i) {
    if (planned_.roundUp) global[i] = (global[i] + local[i] - 1) / local[i] * local[i];
    divides = global[i] % local[i] == 0;
  }
  if (divides) return;
  throw Error(
      fmt::format("Local size {} does not divide {}, the global size of '{}'. Give another, or set round_up if the "
                  "kernel checks its bounds.",
                  describe(local), describe(global), next_.name));
}

void Launcher::sendValue(cl::Kernel& kernel, cl_uint index, const ValueArgument& value) {
  const std::span bytes(value.bytes.data(), value.bytes.size());
  if (value.byPointer) {
    context_.queue().enqueueWriteBuffer(slots_[index].holder, CL_TRUE, 0, bytes.size(), bytes.data());
    kernel.setArg(index, slots_[index].holder);
    return;
  }
  try {
    kernel.setArg(index, bytes.size(), bytes.data());
  } catch (const cl::Error& error) {
    // Mesa 22 leaves the padding at a struct's end out of its size.
    if (error.err() != CL_INVALID_ARG_SIZE || value.padding == 0) throw;
    kernel.setArg(index, bytes.size() - value.padding, bytes.data());
  }
}

void Launcher::updateValue(cl_uint index, const ValueArgument& value, LaunchBursts* burst) {
  const std::span bytes(value.bytes.data(), value.bytes.size());
  std::vector<std::byte>& sent = slots_[index].sentValue;
  if (std::ranges::equal(bytes, sent)) return;
  if (burst != nullptr) {
    burst->setArgument(index, bytes);
  } else {
    sendValue(kernel_, index, value);
  }
  sent.assign(bytes.begin(), bytes.end());
}

void Launcher::updateMemory(cl_uint index, const cl::Memory& memory, LaunchBursts* burst) {
  if (memory() == slots_[index].sentMemory) return;
  if (burst != nullptr) {
    burst->setArgument(index, std::as_bytes(std::span(&memory(), 1)));
  } else {
    kernel_.setArg(index, memory);
  }
  slots_[index].sentMemory = memory();
}

void Launcher::sendArguments(const Memories& memories, LaunchBursts* burst) {
  for (cl_uint i = 0; i < slots_.size(); ++i) {
    const BoundArgument& argument = next_.arguments[i];
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      if (value->sizeOfArgument >= 0) {
        const std::uint64_t bytes = bytesBehind(next_.arguments.at(value->sizeOfArgument), memories);
        std::memcpy(bytesOfValue(i), &bytes, sizeof bytes);
      }
      updateValue(i, *value, burst);
    } else if (const auto* use = std::get_if<MemoryArgument>(&argument)) {
      Memory& memory = *memories[use->resource];
      updateMemory(i, use->secondCopy ? memory.second(!next_.overwrite) : memory.current(), burst);
    } else if (const auto* local = std::get_if<LocalArgument>(&argument)) {
      if (local->bytes != slots_[i].sentLocalBytes) kernel_.setArg(i, cl::Local(local->bytes));
      slots_[i].sentLocalBytes = local->bytes;
    }
  }
}

// Only a launch that is like the last, but for plain values, resources and its global size, is sure to be accepted.
bool Launcher::canBeHeldBack() const {
  if (!sentLocal_ || *sentLocal_ != next_.local) return false;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const auto* value = std::get_if<ValueArgument>(&next_.arguments[i]);
    const auto* memory = std::get_if<MemoryArgument>(&next_.arguments[i]);
    const auto* local = std::get_if<LocalArgument>(&next_.arguments[i]);
    if (value != nullptr && (value->byPointer || value->padding > 0 || value->sizeOfArgument >= 0)) return false;
    if (memory != nullptr && memory->secondCopy) return false;
    if (local != nullptr && local->bytes != slots_[i].sentLocalBytes) return false;
  }
  return true;
}

bool Launcher::holdBack(const Memories& memories, cl::Event* event) {
  if (next_.kernel.empty()) return false;
  fitIntoGroups();
  if (!canBeHeldBack()) return false;
  LaunchBursts& burst = context_.bursts();
  sendArguments(memories, &burst);
  burst.add({kernel_(), rangeOf(next_.offset), rangeOf(next_.global), rangeOf(next_.local), event});
  return true;
}

void Launcher::enqueueShadow(const Memories& memories, cl_uint turn) {
  fitIntoGroups();
  std::vector<cl_uint> more{turn, next_.local.empty() ? 0U : 1U};
  cl_uint index = 0;
  for (; index < slots_.size(); ++index) {
    const BoundArgument& argument = next_.arguments[index];
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      sendValue(shadow_, index, *value);
    } else if (const auto* use = std::get_if<MemoryArgument>(&argument)) {
      Memory& memory = *memories[use->resource];
      shadow_.setArg(index, use->written ? memory.second(true) : memory.current());
    } else if (const auto* local = std::get_if<LocalArgument>(&argument)) {
      shadow_.setArg(index, cl::Local(local->bytes));
      more.push_back(static_cast<cl_uint>(local->bytes));
    } else {
      shadow_.setArg(index, slots_[index].sampler);
    }
  }
  shadow_.setArg(index++, memories.at(planned_.shadow->record)->current());
  shadow_.setArg(index++, orders_);
  for (const cl_uint word : more) shadow_.setArg(index++, word);
  context_.queue().enqueueNDRangeKernel(shadow_, rangeOf(next_.offset), rangeOf(next_.global), rangeOf(next_.local));
}

void Launcher::enqueue(const Memories& memories, cl::Event* event) {
  if (next_.kernel.empty()) {
    const int from = std::get<MemoryArgument>(next_.arguments[0]).resource;
    const int to = std::get<MemoryArgument>(next_.arguments[1]).resource;
    if (memories[from]->resource().storage == memories[to]->resource().storage)
      return memories[to]->copyFrom(*memories[from]);
    if (!converter_) converter_.emplace(context_, memories[from]->resource(), memories[to]->resource());
    return converter_->enqueue(*memories[from], *memories[to], event);
  }
  fitIntoGroups();
  // Before any argument changes, since the burst may hold launches of this kernel.
  const cl::CommandQueue& queue = context_.queue();
  sendArguments(memories, nullptr);
  queue.enqueueNDRangeKernel(kernel_, rangeOf(next_.offset), rangeOf(next_.global), rangeOf(next_.local), nullptr,
                             event);
  sentLocal_ = next_.local;
  std::set<int> doubled;
  for (const BoundArgument& argument : next_.arguments) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    if (memory != nullptr && memory->secondCopy && doubled.insert(memory->resource).second)
      memories[memory->resource]->swap();
  }
}

}  // namespace kiln
