#include "core/run/runtime/launcher.h"

#include <cmath>
#include <set>

#include "core/base/model/error.h"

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

// The value of each of kLiveNames.
std::map<std::string, double> liveValues(const FrameInputs& inputs, int iteration) {
  const Pointer& pointer = inputs.pointer;
  return {{"time", inputs.time},      {"frame", inputs.frame},
          {"iteration", iteration},   {"pointer.x", pointer.x},
          {"pointer.y", pointer.y},   {"pointer.dx", pointer.dx},
          {"pointer.dy", pointer.dy}, {"pointer.buttons", pointer.buttons}};
}

// An integer is rounded down, but 2.9999999999 from `time * 60` is meant as 3.
double roundedFor(Scalar scalar, double number) { return isFloat(scalar) ? number : std::floor(number + 1e-9); }

std::set<int> doubledBy(const Launch& launch) {
  std::set<int> doubled;
  for (const BoundArgument& argument : launch.arguments) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    if (memory != nullptr && memory->secondCopy) doubled.insert(memory->resource);
  }
  return doubled;
}

}  // namespace

Launcher::Launcher(Context& context, Launch launch, const Program& program)
    : context_(context), launch_(std::move(launch)) {
  if (launch_.kernel.empty()) return;
  const BuiltProgram& built = context.build(program.text, program.options);
  if (!built.result.ok) throw Error(Fault::Build, "The program does not build: " + built.result.log);
  kernel_ = cl::Kernel(built.program, launch_.kernel.c_str());
  for (const BoundArgument& argument : launch_.arguments) {
    Slot& slot = slots_.emplace_back();
    if (const auto* sampler = std::get_if<SamplerArgument>(&argument))
      slot.sampler = samplerOf(context.context(), *sampler);
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      slot.bytes = Blob::copyOf(value->bytes.data(), value->bytes.size());
      for (const LiveValue& live : value->live) slot.formulas.emplace_back(live.expression).assign(live.constants);
      if (value->byPointer) slot.holder = cl::Buffer(context.context(), CL_MEM_READ_ONLY, slot.bytes.size());
    }
  }
}

void Launcher::setValue(cl_uint index, const ValueArgument& value, const FrameInputs& inputs, int iteration) {
  Slot& slot = slots_[index];
  for (std::size_t i = 0; i < value.live.size(); ++i) {
    const LiveValue& live = value.live[i];
    Formula& formula = slot.formulas[i];
    formula.assign(liveValues(inputs, iteration));
    writeScalar(slot.bytes.writable() + live.offset, live.scalar, roundedFor(live.scalar, formula.evaluate()));
  }
  if (value.byPointer) {
    context_.queue().enqueueWriteBuffer(slot.holder, CL_TRUE, 0, slot.bytes.size(), slot.bytes.data());
    kernel_.setArg(index, slot.holder);
    return;
  }
  try {
    kernel_.setArg(index, slot.bytes.size(), slot.bytes.data());
  } catch (const cl::Error& error) {
    // Mesa 22 leaves the padding at a struct's end out of its size.
    if (error.err() != CL_INVALID_ARG_SIZE || value.padding == 0) throw;
    kernel_.setArg(index, slot.bytes.size() - value.padding, slot.bytes.data());
  }
}

void Launcher::prepare(const Memories& memories, const FrameInputs& inputs, int iteration) {
  for (cl_uint i = 0; i < slots_.size(); ++i) {
    const BoundArgument& argument = launch_.arguments[i];
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      setValue(i, *value, inputs, iteration);
    } else if (const auto* use = std::get_if<MemoryArgument>(&argument)) {
      Memory& memory = *memories[use->resource];
      kernel_.setArg(i, use->secondCopy ? memory.second(!launch_.overwrite) : memory.current());
    } else if (const auto* local = std::get_if<LocalArgument>(&argument)) {
      kernel_.setArg(i, cl::Local(local->bytes));
    } else {
      kernel_.setArg(i, slots_[i].sampler);
    }
  }
}

cl::Event Launcher::enqueue(const Memories& memories) {
  cl::Event event;
  if (launch_.kernel.empty()) {
    const int from = std::get<MemoryArgument>(launch_.arguments[0]).resource;
    const int to = std::get<MemoryArgument>(launch_.arguments[1]).resource;
    memories[to]->copyFrom(*memories[from]);
    return event;
  }
  context_.queue().enqueueNDRangeKernel(kernel_, rangeOf(launch_.offset), rangeOf(launch_.global),
                                        rangeOf(launch_.local), nullptr, &event);
  for (const int resource : doubledBy(launch_)) memories[resource]->swap();
  return event;
}

}  // namespace kiln
