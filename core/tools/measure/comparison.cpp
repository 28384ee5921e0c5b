#include "core/tools/measure/comparison.h"

#include <algorithm>
#include <bit>
#include <random>

#include "core/tools/measure/verdicts.h"

namespace kiln {
namespace {

// The batch that makes a sample long beside the steps of its clock, or beside the cost of waiting for the device.
int batchFor(const Result& result, double margin) {
  constexpr double kLargest = 256;
  const double stepMs = std::max(static_cast<double>(result.device.timerResolutionNs), 1000.0) / 1e6;
  const double wantedMs = result.clock == Clock::Host ? 1 : 100 * stepMs;
  const double batch = std::clamp(margin * wantedMs / std::max(result.medianMs.value, 1e-6), 1.0, kLargest);
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(batch)));
}

// Batching keeps caches warm, so trials on one device get the same batch unless their times are far apart.
void chooseBatches(const std::vector<Trial*>& trials) {
  for (Trial* trial : trials) {
    int batch = 1;
    bool allowed = true;
    for (const Trial* other : trials) {
      if (other->result.device != trial->result.device) continue;
      batch = std::max(batch, batchFor(other->result, 2));
      allowed &= other->batchable;
    }
    trial->cleared = !allowed;
    trial->result.batch = allowed ? std::min(batch, batchFor(trial->result, 32)) : 1;
  }
}

// Takes the warm-up samples, which tell roughly how long a frame is, and discards them.
void calibrate(Benchmark& benchmark, std::vector<Trial*>& trials, const Method& method) {
  constexpr double kLongFrameMs = 50;
  const bool anyHost = std::ranges::any_of(trials, [](Trial* trial) { return trial->result.clock == Clock::Host; });
  for (Trial* trial : trials) {
    Result& result = trial->result;
    if (anyHost) result.clock = Clock::Host;
    result.batch = 1;
    trial->forgetSamples();
    for (int i = 0; i < 3 && result.medianMs.value < kLongFrameMs; ++i) {
      benchmark.sample(*trial, method);
      trial->summarise();
    }
    result.samplesMs.clear();
    trial->passSamples.clear();
  }
  std::erase_if(trials, [](Trial* trial) { return !trial->result.ran(); });
  chooseBatches(trials);
}

bool isSettled(const Trial* trial) {
  constexpr double kPrecision = 0.01;
  const Estimate& median = trial->result.medianMs;
  return median.high - median.low <= 2 * kPrecision * median.value;
}

void sampleInRounds(Benchmark& benchmark, std::vector<Trial*> running, const Method& method) {
  constexpr int kFewestRounds = 8;  // below this no verdict reaches its confidence
  constexpr int kUsualRounds = 30;
  constexpr int kMostRounds = 1000;
  constexpr double kOverdraft = 8;  // of the budget, to reach the fewest rounds
  const Seconds budget = method.budget * static_cast<double>(running.size());
  const auto start = std::chrono::steady_clock::now();
  std::minstd_rand random(std::random_device{}());
  for (int round = 1; round <= kMostRounds && !running.empty(); ++round) {
    // A new order each round, so that nobody always follows the same rival or falls in step with another program.
    std::ranges::shuffle(running, random);
    for (Trial* trial : running) benchmark.sample(*trial, method);
    for (Trial* trial : running) trial->summarise();
    std::erase_if(running, [](Trial* trial) { return !trial->result.ran(); });
    const double spent = (std::chrono::steady_clock::now() - start) / budget;
    method.report(std::min(spent, 1.0), "Timing");
    const double allowed = round < kFewestRounds ? kOverdraft : 1;
    if (spent >= allowed) break;
    if (round >= kUsualRounds && std::ranges::all_of(running, isSettled)) break;
  }
}

void setSpeedups(const std::vector<Trial*>& trials) {
  const Result* baseline = nullptr;
  for (Trial* trial : trials) {
    Result& result = trial->result;
    if (!result.ranked()) continue;
    result.baseline = baseline == nullptr;
    if (baseline == nullptr) {
      baseline = &result;
    } else {
      result.speedup = speedupOf(baseline->samplesMs, result.samplesMs);
    }
  }
}

}  // namespace

void race(Benchmark& benchmark, const std::vector<Trial*>& trials, const Method& method) {
  std::vector<Trial*> running;
  for (Trial* trial : trials) {
    if (trial->result.ranked()) {
      running.push_back(trial);
    } else if (trial->result.ran()) {
      // A simulator's time means nothing, so it is not run again.
      trial->result.samplesMs = {trial->result.firstFrame.count()};
      trial->summarise();
    }
  }
  calibrate(benchmark, running, method);
  sampleInRounds(benchmark, running, method);
  setSpeedups(trials);
}

bool isSlowerThan(const Result& result, double ratio) {
  return result.speedup && result.speedup->ratio.high > 0 && result.speedup->ratio.high * ratio < 1;
}

std::vector<Result> compare(Benchmark& benchmark, std::vector<Trial> trials, const Method& method) {
  std::vector<Trial*> all;
  for (Trial& trial : trials) {
    method.report(0, "Checking " + trial.result.label);
    benchmark.check(trial, method);
    all.push_back(&trial);
  }
  race(benchmark, all, method);

  std::vector<Result> results;
  for (const Trial& trial : trials) benchmark.addPeaks(results.emplace_back(trial.result), method);
  judgeOutputs(results, method.picture, {method.tolerance, method.outliers});
  return results;
}

std::vector<Result> compare(Benchmark& benchmark, const std::vector<Candidate>& candidates, const Method& method) {
  std::vector<Trial> trials;
  for (const Candidate& candidate : candidates) {
    method.report(0, "Building " + candidate.label);
    trials.push_back(benchmark.prepare(candidate, method));
  }
  return compare(benchmark, std::move(trials), method);
}

}  // namespace kiln
