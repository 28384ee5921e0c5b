#include "core/run/runtime/executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/ipc/socket.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/run/runtime/failure.h"

namespace kiln {
namespace {

using HostClock = std::chrono::steady_clock;

struct OnceStep {
  std::uint64_t fingerprint;
  std::set<int> touched;  // both are indices of resources
  std::set<int> written;
};

void findOnceSteps(const std::vector<Step>& steps, const Plan& plan, bool inside, std::vector<OnceStep>& found) {
  for (const Step& step : steps) {
    if (step.onceFingerprint != 0) found.push_back({step.onceFingerprint});
    const bool once = inside || step.onceFingerprint != 0;
    findOnceSteps(step.steps, plan, once, found);
    if (!once || step.launch < 0) continue;
    for (const BoundArgument& argument : plan.launches[step.launch].arguments) {
      const auto* memory = std::get_if<MemoryArgument>(&argument);
      if (memory == nullptr) continue;
      found.back().touched.insert(memory->resource);
      if (memory->written) found.back().written.insert(memory->resource);
    }
  }
}

Diagnostic overrunWarning(const Resource& resource, std::size_t bytesPastEnd) {
  const std::size_t count = resource.shape.extent.count();
  const std::size_t element = count + bytesPastEnd / resource.stored.size;
  return {.severity = Severity::Warning,
          .message = "A kernel wrote out of bounds, past the end of '" + resource.name + "': to element " +
                     std::to_string(element) + " of " + std::to_string(count) +
                     ". Check its index, or the buffer's size and layout.",
          .code = DiagnosticCode::WrotePastEnd};
}

}  // namespace

Memory& Executor::memory(const std::string& name) {
  const auto found =
      std::ranges::find_if(memories_, [&](const auto& memory) { return memory->resource().name == name; });
  if (found == memories_.end()) throw Error("There is no resource '" + name + "'.");
  return **found;
}

// Returns the memory that `plan` can use again, in the order of its resources, with a null for each that is new.
Memories Executor::unloadFor(const Plan& plan) {
  Memories kept(plan.resources.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    for (const auto& memory : memories_) {
      if (memory->resource().fingerprint == plan.resources[i].fingerprint) kept[i] = memory;
    }
  }
  std::erase_if(undefined_, [&](const Memory* memory) {
    return std::ranges::none_of(kept, [&](const auto& other) { return other.get() == memory; });
  });
  memories_.clear();
  queue_.unload();
  plan_ = {};
  return kept;
}

void Executor::load(const Plan& plan, const std::map<std::string, Blob>& contents) {
  // A script's frame that failed may have left writes in the queue.
  context_.queue().finish();
  // The old memory goes before the new is taken. If this fails, the client starts from nothing too.
  Memories kept = unloadFor(plan);
  const auto start = HostClock::now();
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Resource& resource = plan.resources[i];
    if (kept[i]) {
      const bool wasWritten = kept[i]->resource().written;
      kept[i]->adopt(resource);
      if (wasWritten && !kept[i]->isKept()) undefined_.insert(kept[i].get());
      continue;
    }
    const auto given = contents.find(resource.name);
    const Blob initial = given == contents.end() ? Blob() : given->second;
    kept[i] = explained("make room for '" + resource.name + "'",
                        [&] { return std::make_shared<Memory>(context_, resource, initial); });
    undefined_.insert(kept[i].get());
  }
  upload_ += HostClock::now() - start;
  queue_.load(plan);
  memories_ = kept;
  plan_ = plan;
}

// A once-step that is due starts from fresh resources, which makes the others that touch them due as well.
void Executor::findDueSteps() {
  std::vector<OnceStep> steps;
  findOnceSteps(plan_.steps, plan_, false, steps);
  std::erase_if(done_,
                [&](std::uint64_t done) { return std::ranges::count(steps, done, &OnceStep::fingerprint) == 0; });
  for (std::size_t round = 0; round <= steps.size(); ++round) {
    for (const OnceStep& step : steps) {
      const auto isUndefined = [&](int resource) {
        return memories_[resource]->resource().keep && undefined_.contains(memories_[resource].get());
      };
      if (std::ranges::any_of(step.touched, isUndefined)) done_.erase(step.fingerprint);
      if (done_.contains(step.fingerprint)) continue;
      for (const int resource : step.written) undefined_.insert(memories_[resource].get());
    }
  }
}

void Executor::resetResources(bool clear) {
  for (const auto& memory : memories_) {
    const bool isOutput = memory->resource().written && !memory->isKept();
    if (undefined_.contains(memory.get()) || (clear && isOutput)) memory->reset();
  }
  undefined_.clear();
}

int Executor::repeatsOf(const Step& step, int iteration) {
  if (!step.liveRepeat) return step.repeat;
  Formula formula(step.liveRepeat->expression);
  queue_.live()["iteration"] = iteration;
  formula.assign(step.liveRepeat->constants);
  formula.assign(queue_.live());
  const double repeat = std::floor(formula.evaluate() + 1e-9);
  if (repeat >= 0 && repeat <= limits::kLaunchesPerFrame) return static_cast<int>(repeat);
  throw Error(fmt::format("A pass cannot repeat {} times, which '{}' comes to: the limit is {}.", formatNumber(repeat),
                          step.liveRepeat->expression, limits::kLaunchesPerFrame));
}

void Executor::runSteps(const std::vector<Step>& steps, int iteration) {
  for (const Step& step : steps) {
    if (done_.contains(step.onceFingerprint)) continue;
    if (step.onceFingerprint != 0) done_.insert(step.onceFingerprint);
    if (const auto* write = std::get_if<ResourceWrite>(&step.transfer)) queue_.write(*write);
    if (const auto* swap = std::get_if<ResourceSwap>(&step.transfer)) queue_.swap(*swap);
    const int repeat = repeatsOf(step, iteration);
    for (int i = 0; i < repeat; ++i) {
      // A pass that does not repeat by itself counts its group's repetitions.
      const int count = repeat > 1 || step.liveRepeat ? i : iteration;
      if (!step.group.empty()) queue_.live()[counterOf(step.group)] = i;
      runSteps(step.steps, count);
      if (step.launch < 0) continue;
      if (++launchesMade_ > limits::kLaunchesPerFrame)
        throw Error(fmt::format("With its repeats, a frame takes more launches than the limit of {}.",
                                limits::kLaunchesPerFrame));
      queue_.live()["iteration"] = count;
      queue_.begin(step.launch);
      queue_.launch(step.launch);
    }
  }
}

FrameReport Executor::run(const FrameInputs& inputs, const std::map<std::string, Blob>& contents, Pace pace) {
  start(inputs, contents, pace);
  return finish();
}

void Executor::start(const FrameInputs& inputs, const std::map<std::string, Blob>& contents, Pace pace) {
  queue_.startFrame(inputs, pace);
  const auto start = HostClock::now();
  for (const auto& [name, bytes] : contents) {
    Memory& video = memory(name);
    video.setInitial(bytes);
    if (!video.resource().keep) undefined_.insert(&video);
  }
  if (!contents.empty()) upload_ += HostClock::now() - start;
  const std::set<std::string> afresh = script_.prepare();
  for (const auto& memory : memories_) {
    if (afresh.contains(memory->resource().name)) undefined_.insert(memory.get());
  }
  findDueSteps();
  resetResources(pace.clear);
  began_ = HostClock::now();
  launchesMade_ = 0;
  requests_ = plan_.script ? script_.runFrame(inputs) : ScriptRequests{};
  if (!plan_.script) runSteps(plan_.steps, 0);
  context_.queue().flush();
}

FrameReport Executor::finish() {
  FrameReport report{.timing = queue_.finish(), .requests = requests_};
  if (plan_.script) report.timing.withScript = HostClock::now() - began_;
  report.timing.upload = std::exchange(upload_, {});
  for (const auto& memory : memories_) {
    if (!memory->resource().written) continue;
    const std::optional<std::size_t> overrun = memory->findOverrun();
    if (overrun) report.diagnostics.push_back(overrunWarning(memory->resource(), *overrun));
  }
  return report;
}

State Executor::save() {
  State state{.done = done_, .script = script_.save()};
  for (const auto& memory : memories_) {
    const Resource& resource = memory->resource();
    if (!memory->isKept() || !resource.written || undefined_.contains(memory.get())) continue;
    Blob bytes = sharedBlob(resource.byteCount());
    memory->read(bytes.writable());
    state.kept[resource.fingerprint] = bytes;
  }
  return state;
}

void Executor::restore(const State& state) {
  done_ = state.done;
  script_.restore(state.script);
  for (const auto& memory : memories_) {
    const Resource& resource = memory->resource();
    if (!memory->isKept() || !resource.written) continue;
    const auto saved = state.kept.find(resource.fingerprint);
    if (saved == state.kept.end()) {
      undefined_.insert(memory.get());
    } else {
      memory->write(saved->second);
      undefined_.erase(memory.get());
    }
  }
}

}  // namespace kiln
