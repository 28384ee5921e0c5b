#include "core/tools/profile/limiter.h"

#include <fmt/core.h>

#include <mutex>

#include "core/base/model/text.h"
#include "core/tools/measure/peak.h"
#include "core/tools/measure/wording.h"
#include "core/tools/profile/hints.h"

namespace kiln {
namespace {

using WallClock = std::chrono::steady_clock;

Milliseconds timeOfALaunch(Engine& engine, const Deadline& deadline) {
  constexpr int kLaunches = 200;
  constexpr int kSamples = 5;
  Preset preset{.source = {"idle.cl", "kernel void idle(global int* out) { *out = 1; }"}};
  preset.passes.push_back({.kernel = "idle", .repeat = std::to_string(kLaunches), .global = {"1"}});
  preset.args = {{"out.count", {"1"}}};
  engine.start(engine.plan(preset, {}, deadline), deadline);
  Milliseconds best = Milliseconds::max();
  for (int i = 0; i < kSamples; ++i) {
    const auto start = WallClock::now();
    engine.worker(deadline).run({}, deadline);
    best = std::min<Milliseconds>(best, WallClock::now() - start);
  }
  return best / kLaunches;
}

Milliseconds timeAt(double amount, double perSecond) {
  return std::chrono::duration<double>(perSecond > 0 ? amount / perSecond : 0);
}

std::string timeText(Milliseconds time) { return describeTime(time.count()); }

}  // namespace

DeviceRates ratesOf(const DeviceInfo& device, const Deadline& deadline) {
  static std::mutex guard;
  static std::vector<std::pair<DeviceInfo, DeviceRates>> known;
  const std::scoped_lock lock(guard);
  for (const auto& [measured, rates] : known) {
    if (measured == device) return rates;
  }
  Benchmark benchmark;
  const Method method{.limit = deadline.limit, .stop = deadline.stop};
  const DeviceRates rates{benchmark.copyBytesPerSecond(device, method), measurePeakFlops(benchmark, device, method),
                          timeOfALaunch(benchmark.engineOf(device), deadline)};
  return known.emplace_back(device, rates).second;
}

Milliseconds timeOfFrame(Engine& engine, const FrameSnapshot& snapshot, const Deadline& whole) {
  constexpr int kMostRuns = 5;
  constexpr Milliseconds kLongEnough(500);
  Milliseconds best = Milliseconds::max();
  Milliseconds spent{};
  // The first run may include some of the driver's compiling, so there are always two.
  for (int run = 0; run < kMostRuns && (run < 2 || spent < kLongEnough); ++run) {
    const Milliseconds time = runInPlace(engine, snapshot, snapshot.plan, whole).timing.kernel();
    best = std::min(best, time);
    spent += time;
  }
  return best;
}

FrameBound boundOf(const ProfileTotals& counted, const DeviceRates& rates, Milliseconds timed) {
  FrameBound bound{.counted = counted,
                   .rates = rates,
                   .timed = timed,
                   .memory = timeAt(counted.memoryBytes, rates.bytesPerSecond),
                   .arithmetic = timeAt(counted.operations, rates.operationsPerSecond),
                   .launches = rates.launch * counted.launches};
  bound.limiter = bound.memory > bound.arithmetic ? Limiter::Memory : Limiter::Arithmetic;
  // Both sides of the first are timed, so it needs no model.
  const bool leavesLittleElse = 3 * bound.launches >= 2 * timed;
  const bool outweighsTheModel =
      2 * bound.launches >= timed && bound.launches >= std::max(bound.memory, bound.arithmetic);
  if (leavesLittleElse || outweighsTheModel) bound.limiter = Limiter::Launch;
  return bound;
}

std::string nameOf(Limiter limiter) {
  return std::array{"memory", "arithmetic", "launch"}.at(static_cast<std::size_t>(limiter));
}

std::string describe(const FrameBound& bound) {
  constexpr double kExplainsLittle = 0.2;
  if (bound.limiter == Limiter::Launch)
    return "Bound by launch cost. Give each launch more work, or join passes into one.";
  const bool byMemory = bound.limiter == Limiter::Memory;
  const double explained = (byMemory ? bound.memory : bound.arithmetic) / bound.timed;
  if (explained < kExplainsLittle) {
    return fmt::format(
        "Nearer to being bound by {} than by {}, but at the device's best rate that explains only {} of the time. The "
        "rest is not counted: waiting, slow built-ins, or code that a processor runs one work-item at a time.",
        nameOf(bound.limiter), byMemory ? "arithmetic" : "memory", describeShare(explained));
  }
  if (!byMemory) return "Bound by arithmetic. Look at the hottest lines, and at their divergence and bank conflicts.";
  return std::string("Bound by memory. Move fewer bytes, or mend the scattered accesses.") +
         (explained > 1 ? " Caches serve some of what the model counts." : "");
}

std::vector<std::string> figuresBehind(const FrameBound& bound) {
  const ProfileTotals& counted = bound.counted;
  return {
      fmt::format("Kernels: {}, timed.", timeText(bound.timed)),
      fmt::format("Memory: {}, counted. A timed copy moves that in {}.",
                  formatBytes(static_cast<std::size_t>(counted.memoryBytes)), timeText(bound.memory)),
      fmt::format("Arithmetic: {} operations, counted. The timed peak does that in {}.",
                  describeCount(counted.operations), timeText(bound.arithmetic)),
      fmt::format("Launches: {}. As many empty ones are timed at {}.", counted.launches, timeText(bound.launches)),
  };
}

}  // namespace kiln
