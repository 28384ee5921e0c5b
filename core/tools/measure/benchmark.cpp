#include "core/tools/measure/benchmark.h"

#include <algorithm>

#include "core/base/ipc/worker_protocol.h"
#include "core/base/model/text.h"
#include "core/tools/measure/peak.h"

namespace kiln {
namespace {

using Stopwatch = std::chrono::steady_clock;

template <class Work>
void attempt(Trial& trial, const Work& work) {
  if (!trial.result.ran()) return;
  try {
    work();
  } catch (const Error& error) {
    if (error.fault() == Fault::Cancelled) throw;
    trial.fail(error);
  }
}

void note(Result& result, const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (std::ranges::count(result.diagnostics, diagnostic) == 0) result.diagnostics.push_back(diagnostic);
  }
}

FrameInputs inputsAt(const Method& method, int frame) {
  return {method.inputs.time + frame / method.fps, method.inputs.frame + frame, method.inputs.pointer};
}

// Counts the bytes that a launch moves, and finds whether making it twice gives what making it once does.
void surveyLaunch(Trial& trial, const Launch& launch, double repeats) {
  const std::vector<Kernel>& kernels = trial.code.units.at(launch.program).analysis.kernels;
  const auto kernel = std::ranges::find(kernels, launch.kernel, &Kernel::name);
  for (std::size_t i = 0; i < launch.arguments.size() && kernel != kernels.end(); ++i) {
    const auto* memory = std::get_if<MemoryArgument>(&launch.arguments[i]);
    if (memory == nullptr) continue;
    const Argument& argument = kernel->arguments.at(i);
    const bool inPlace = memory->written && !argument.writeOnly && argument.usage.read;
    if (inPlace || memory->secondCopy || !kernel->bodyKnown) trial.batchable = false;
    trial.result.bytes +=
        repeats * (inPlace ? 2 : 1) * static_cast<double>(trial.plan.resources[memory->resource].byteCount());
  }
}

void surveySteps(Trial& trial, const std::vector<Step>& steps, double repeats, bool once) {
  for (const Step& step : steps) {
    const bool setUp = once || step.onceFingerprint != 0;
    surveySteps(trial, step.steps, repeats * step.repeat, setUp);
    if (step.launch < 0) continue;
    trial.result.passes[step.launch].once = setUp;
    if (setUp) trial.batchable = false;
    surveyLaunch(trial, trial.plan.launches[step.launch], setUp ? 0 : repeats * step.repeat);
  }
}

void survey(Trial& trial) {
  Result& result = trial.result;
  std::vector<std::string> kernels;
  for (const Launch& launch : trial.plan.launches) {
    result.passes.push_back({launch.name});
    if (!launch.kernel.empty() && std::ranges::count(kernels, launch.kernel) == 0) kernels.push_back(launch.kernel);
  }
  result.kernel = joined(kernels, "+");
  result.plan = trial.plan;
  for (const Resource& resource : trial.plan.resources) {
    if (!resource.written) result.unwritten.push_back(resource.name);
  }
  result.work = trial.plan.work;
  result.outliers = trial.plan.outliers;
  trial.batchable = !trial.plan.launchesVary();
  surveySteps(trial, trial.plan.steps, 1, false);
  // Neither how often a pass runs nor how much of its buffers it then touches is in the plan.
  if (trial.plan.launchesVary()) result.bytes = 0;
  const Resource* shown = trial.plan.find(trial.plan.show);
  result.pixels = shown != nullptr ? shown->shape.extent.count() : 0;
}

}  // namespace

void Trial::fail(const Error& error) {
  switch (error.fault()) {
    case Fault::Build: result.status = Status::Build; break;
    case Fault::Crash: result.status = Status::Crash; break;
    case Fault::Timeout: result.status = Status::Timeout; break;
    default: result.status = Status::Launch;
  }
  fault = error.fault();
  result.reason = error.what();
  note(result, {error.diagnostic()});
  result.agreements.clear();
  forgetSamples();
}

void Trial::forgetSamples() {
  result.samplesMs.clear();
  result.medianMs = {};
  passSamples.clear();
}

void Trial::summarise() {
  result.medianMs = medianOf(result.samplesMs);
  for (std::size_t i = 0; i < passSamples.size(); ++i) result.passes[i].medianMs = medianOf(passSamples[i]).value;
}

Benchmark::DeviceSlot& Benchmark::slotOf(const DeviceInfo& device) {
  for (DeviceSlot& slot : slots_) {
    if (slot.engine.device() == device) return slot;
  }
  return slots_.emplace_back(device, inputs_);
}

Trial Benchmark::prepare(const Candidate& candidate, const Method& method, const PlanOptions& options) {
  const DeviceInfo& device = candidate.device;
  const bool timer = device.timerResolutionNs > 0 && device.type != DeviceType::Simulator;
  Trial trial{.result = {.label = candidate.label,
                         .device = device,
                         .file = candidate.preset.source.path,
                         .kernel = candidate.preset.kernel,
                         .clock = timer ? Clock::Device : Clock::Host},
              .preset = candidate.preset,
              .id = ++trials_};
  const Deadline deadline{method.stop, method.limit};
  attempt(trial, [&] {
    Engine& engine = slotOf(device).engine;
    trial.code = engine.compile(trial.preset, candidate.open, deadline);
    trial.result.build = trial.code.buildTime;
    note(trial.result, trial.code.diagnostics);
    throwUnlessBuilt(trial.code);
    const Planned planned = engine.bind(trial.preset, trial.code, options, deadline);
    trial.preset = planned.preset;
    trial.strays = planned.strays;
    note(trial.result, planned.diagnostics);
    trial.plan = planned.planOrThrow();
    survey(trial);
  });
  trial.preparing = Stopwatch::now() - deadline.start;
  return trial;
}

void Benchmark::readOutputs(Worker& worker, Trial& trial, const Method& method, const Deadline& deadline) {
  Result& result = trial.result;
  result.outputs.clear();
  for (const Output& output : trial.plan.outputs) {
    Values values = worker.read(output.resource, deadline);
    if (result.outputs.empty()) result.download = values.download;
    OutputValues& read =
        result.outputs.emplace_back(OutputValues{output.resource, std::move(values.array), output.tolerance, {}});
    if (method.testsOutputs) read.expected = expectedOf(trial.plan, output, *inputs_, {method.stop, method.limit});
  }
}

void Benchmark::runFrames(DeviceSlot& slot, Trial& trial, const Method& method) {
  Result& result = trial.result;
  const Deadline deadline{method.stop, method.limit,
                          Stopwatch::now() - std::chrono::duration_cast<Stopwatch::duration>(trial.preparing)};
  slot.loaded = 0;
  slot.engine.setOutput(sink_);
  Worker& worker = slot.engine.worker(deadline);
  // Whatever an earlier trial did to the inputs goes with them.
  worker.load({}, *inputs_, deadline);
  note(result, worker.load(trial.plan, *inputs_, deadline));
  trial.start = method.state;
  worker.restore(trial.start, deadline);
  for (int frame = 0; frame < method.frames; ++frame) {
    if (frame > 0 && frame == method.frames - 1) trial.start = worker.save(deadline);
    const auto start = Stopwatch::now();
    const FrameReport report = worker.run(inputsAt(method, frame), deadline);
    if (frame == 0) {
      result.firstFrame = Stopwatch::now() - start;
      result.upload = report.timing.upload;
    }
    trial.overran |= !report.diagnostics.empty();
    note(result, report.diagnostics);
  }
  readOutputs(worker, trial, method, deadline);
  slot.loaded = trial.id;
  trial.warmProcess = slot.usedProcess = worker.process().processId();
}

void Benchmark::check(Trial& trial, const Method& method) {
  attempt(trial, [&] {
    DeviceSlot& slot = slotOf(trial.result.device);
    const bool used = slot.usedProcess == slot.engine.worker({method.stop, method.limit}).process().processId();
    try {
      runFrames(slot, trial, method);
    } catch (const Error& error) {
      // An earlier trial may have damaged the worker's memory, so only a crash in a new worker counts.
      if (error.fault() != Fault::Crash || !used) throw;
      runFrames(slot, trial, method);
    }
  });
}

void Benchmark::sample(Trial& trial, const Method& method) {
  attempt(trial, [&] {
    Result& result = trial.result;
    DeviceSlot& slot = slotOf(result.device);
    const Deadline deadline{method.stop, method.limit};
    const FrameInputs inputs = inputsAt(method, method.frames - 1);
    slot.engine.setOutput({});
    Worker& worker = slot.engine.worker(deadline);
    const bool cold = trial.warmProcess != worker.process().processId();
    if (cold || slot.loaded != trial.id) {
      slot.loaded = 0;
      worker.load(trial.plan, *inputs_, deadline);
      // Only an ordinary frame brings a video's picture or a sound to the device.
      const auto moving = [](const Resource& resource) {
        return resource.contents.moving || resource.contents.feed != Feed::None;
      };
      if (cold || std::ranges::any_of(trial.plan.resources, moving)) worker.run(inputs, deadline);
      slot.loaded = trial.id;
      trial.warmProcess = worker.process().processId();
    }
    // A short frame would otherwise show the cost of waking the device, and of what ran before it.
    constexpr double kShortMs = 5;
    const bool leadIn = result.medianMs.value > 0 && result.medianMs.value < kShortMs;
    const Timing timing = worker
                              .ask(TimeFrame{inputs, trial.start, result.clock, result.batch, leadIn, trial.cleared},
                                   deadline, "The kernel")
                              .timing;
    const bool onlySetUp = std::ranges::all_of(result.passes, &PassTime::once);
    double& total = result.samplesMs.emplace_back();
    trial.passSamples.resize(result.passes.size());
    for (std::size_t i = 0; i < result.passes.size(); ++i) {
      const double time = trial.passSamples[i].emplace_back(timing.launches.at(i).count());
      if (onlySetUp || !result.passes[i].once) total += time;
    }
  });
}

void Benchmark::addPeaks(Result& result, const Method& method) {
  if (!result.ranked()) return;
  result.copyBytesPerSecond = copyBytesPerSecond(result.device, method);
  if (!result.work.flops) return;
  std::optional<double>& peak = slotOf(result.device).peakFlops;
  if (!peak) peak = measurePeakFlops(*this, result.device, method);
  result.peakFlops = *peak;
}

double Benchmark::copyBytesPerSecond(const DeviceInfo& device, const Method& method) {
  DeviceSlot& slot = slotOf(device);
  if (slot.copyRate) return *slot.copyRate;
  // Larger than the device's caches.
  const std::size_t wanted = std::size_t{device.type == DeviceType::Gpu ? 256U : 64U} << 20;
  const TimeCopy request{std::min({wanted, device.maxAllocationBytes, device.memoryBytes / 8})};
  try {
    const Deadline deadline{method.stop, method.limit};
    slot.copyRate = slot.engine.worker(deadline).ask(request, deadline, "Copying").bytesPerSecond;
  } catch (const Error& error) {
    if (error.fault() == Fault::Cancelled) throw;
  }
  return slot.copyRate.value_or(0);
}

}  // namespace kiln
