#include "core/run/runtime/launch_queue.h"

#include "core/run/runtime/failure.h"

namespace kiln {
namespace {

// An endless script must not fill the driver's memory with commands, or Kiln's with data.
constexpr std::size_t kMostQueuedCommands = 4096;
constexpr std::size_t kMostQueuedBytes = std::size_t{256} << 20;

}  // namespace

void LaunchQueue::load(const Plan& plan) {
  tallies_.assign(plan.launches.size(), {});
  for (const Launch& launch : plan.launches) {
    explained("prepare '" + launch.name + "'", [&] { launchers_.emplace_back(context_, launch, plan.programs); });
  }
}

void LaunchQueue::startFrame(const FrameInputs& inputs, Pace pace) {
  // A frame that failed may have left launches behind, which point at its events.
  context_.bursts().sendAll();
  const Pointer& pointer = inputs.pointer;
  const Loudness& sound = inputs.loudness;
  live_ = {{"time", inputs.time},
           {"frame", inputs.frame},
           {"iteration", 0},
           {"pointer.x", pointer.x},
           {"pointer.y", pointer.y},
           {"pointer.dx", pointer.dx},
           {"pointer.dy", pointer.dy},
           {"pointer.buttons", pointer.buttons},
           {"sound.level", sound.level},
           {"sound.bass", sound.bass},
           {"sound.mid", sound.mid},
           {"sound.treble", sound.treble}};
  pace_ = pace;
  isSettingUp_ = false;
  const bool deviceClock = context_.info().timerResolutionNs > 0 && !pace.hostClock;
  timing_ = {deviceClock ? Clock::Device : Clock::Host, std::vector<Milliseconds>(launchers_.size())};
  pending_.clear();
  for (Tally& tally : tallies_) tally = {.wereShort = tally.wereShort};
  tracer_.reset();
  if (pace.traces) tracer_.emplace(launchers_.size());
}

Launcher& LaunchQueue::begin(int pass) {
  launchers_[pass].begin(live_);
  return launchers_[pass];
}

// Timing a launch costs a GPU about as much as a short launch does. So of a long row of those, only some are timed.
// The step is a prime, so that it does not fall in with a cycle of the script's.
bool LaunchQueue::isToBeTimed(const Tally& tally) const {
  constexpr std::size_t kAlwaysTimed = 4;
  constexpr std::size_t kStep = 251;
  return pace_.timesAll || !tally.wereShort || tally.made < kAlwaysTimed || tally.made % kStep == 0;
}

void LaunchQueue::enqueue(int pass) {
  Launcher& launcher = launchers_[pass];
  Tally& tally = tallies_[pass];
  if (timing_.clock == Clock::Host) {
    context_.queue().finish();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < pace_.batch; ++i) launcher.enqueue(memories_, nullptr);
    context_.queue().finish();
    timing_.launches[pass] += std::chrono::steady_clock::now() - start;
    return;
  }
  for (int i = 0; i < pace_.batch; ++i) {
    cl::Event* event = isToBeTimed(tally) ? &pending_.emplace_back(Pending{pass}).event : nullptr;
    const bool isHeldBack = tally.wereShort && !pace_.timesAll && launcher.holdBack(memories_, event);
    if (!isHeldBack) launcher.enqueue(memories_, event);
    ++tally.made;
    if (++queuedCommands_ >= kMostQueuedCommands) collect();
  }
}

void LaunchQueue::enqueueShadow(int pass, const Shadow& shadow) {
  if (shadow.turns.empty()) return launchers_[pass].enqueueShadow(memories_, 0);
  if (isSettingUp_) return;
  const auto listed = std::ranges::find(shadow.turns, tallies_[pass].turns++);
  if (listed != shadow.turns.end()) launchers_[pass].enqueueShadow(memories_, listed - shadow.turns.begin());
}

void LaunchQueue::launch(int pass) {
  const std::optional<Shadow>& shadow = launchers_[pass].next().shadow;
  try {
    if (shadow) enqueueShadow(pass, *shadow);
    if (!shadow || !shadow->standsAlone) enqueue(pass);
  } catch (const cl::Error& error) {
    throw explain(error, "run '" + launchers_[pass].next().name + "'");
  }
  timing_.order.push_back(pass);
  if (tracer_) tracer_->add(pass, launchers_[pass].next());
}

void LaunchQueue::write(ResourceWrite write) {
  memories_.at(write.resource)->writePart(write.offset, written_.emplace_back(write.bytes));
  queuedBytes_ += write.bytes.size();
  if (tracer_) tracer_->add({.transfer = std::move(write)});
  if (++queuedCommands_ >= kMostQueuedCommands || queuedBytes_ >= kMostQueuedBytes) collect();
}

void LaunchQueue::swap(const ResourceSwap& swap) {
  memories_.at(swap.one)->swapWith(*memories_.at(swap.other));
  if (tracer_) tracer_->add({.transfer = swap});
}

void LaunchQueue::collect() {
  context_.queue().finish();
  for (const auto& [pass, event] : pending_) {
    if (event() == nullptr) continue;  // a bypassed pass
    const cl_ulong nanoseconds =
        event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    tallies_[pass].time += std::chrono::nanoseconds(nanoseconds);
    ++tallies_[pass].timed;
  }
  pending_.clear();
  written_.clear();
  queuedCommands_ = 0;
  queuedBytes_ = 0;
}

const Timing& LaunchQueue::finish() {
  constexpr Milliseconds kShortLaunch(0.02);
  collect();
  for (std::size_t pass = 0; pass < tallies_.size(); ++pass) {
    Tally& tally = tallies_[pass];
    if (tally.timed == 0) continue;
    const Milliseconds mean = tally.time / tally.timed;
    timing_.launches[pass] = mean * tally.made;
    timing_.isSampled |= tally.timed < tally.made;
    tally.wereShort = mean < kShortLaunch;
  }
  return timing_;
}

void LaunchQueue::forgetTimes() {
  collect();
  timing_ = {timing_.clock, std::vector<Milliseconds>(launchers_.size())};
  tallies_.assign(launchers_.size(), {});
}

}  // namespace kiln
