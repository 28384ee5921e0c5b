#include "core/tools/debug/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/run/instrument/rehearsal.h"
#include "core/run/session/planning.h"
#include "core/tools/debug/simulator.h"

namespace kiln {
namespace {

// What Oclgrind spends on other things, in the time of one instruction.
constexpr double kItemCost = 20;
constexpr double kReportCost = 400;
constexpr double kLaunchCost = 2000;
constexpr double kRaceCostPerByte = 0.04;        // at each launch
constexpr double kUncountedInstructions = 1000;  // a guess for each work-item

constexpr std::size_t kMostSampled = 4096;  // work-groups; each is a row of a table in the source

// Its race detector takes 48 bytes for each byte of the buffers.
constexpr std::size_t kComfortableRaceBytes = 12 << 20;
constexpr std::size_t kMostRaceBytes = 64 << 20;

std::size_t bytesOf(const Plan& plan) {
  std::size_t bytes = 0;
  for (const Resource& resource : plan.resources) {
    std::size_t copies = resource.doubled ? 2 : 1;
    if (!resource.contents.empty()) ++copies;  // its first contents are kept for a reset
    bytes += resource.byteCount() * copies;
  }
  return bytes;
}

// A small picture that each launch's work-groups still divide.
Extent smallSizeOf(const Plan& plan) {
  std::array<std::size_t, 2> sides{64, 64};
  for (const Launch& launch : plan.launches) {
    for (std::size_t i = 0; i < std::min(launch.local.size(), sides.size()); ++i)
      sides[i] = std::lcm(sides[i], launch.local[i]);
  }
  return {std::min(2 * sides[0], plan.size.width), std::min(sides[1], plan.size.height), plan.size.depth};
}

bool writesWhereDataSays(const Kernel& kernel) {
  const IndexModel& model = kernel.indices;
  std::vector<bool> usesData;
  for (const IndexTerm& term : model.terms) {
    const auto inherits = [&](TermId operand) { return operand != kNoTerm && usesData[operand]; };
    usesData.push_back(term.op == IndexOp::Data || inherits(term.a) || inherits(term.b) || inherits(term.c));
  }
  return std::ranges::any_of(model.accesses,
                             [&](const IndexedAccess& access) { return access.writes && usesData[access.offset]; });
}

std::set<std::string> kernelsThatScatter(const Code& code) {
  std::set<std::string> names;
  for (const Unit& unit : code.units) {
    for (const Kernel& kernel : unit.analysis.kernels) {
      if (writesWhereDataSays(kernel)) names.insert(kernel.name);
    }
  }
  return names;
}

class Checker {
public:
  Checker(Inputs& inputs, const DeviceInfo& device, const CheckOptions& options, const Deadline& deadline)
      : inputs_(inputs), device_(device), options_(options), deadline_(deadline) {}

  // Runs a few work-groups, to learn what a work-item of each launch costs. False if even those did not end.
  bool measure(const Plan& plan) {
    Simulation trial{
        .samples = smallSamples(plan, device_), .mostRepeats = 1, .frames = {options_.frames.front()}, .counted = true};
    Simulated result;
    try {
      result = simulate(plan, trial, inputs_, device_, deadline_);
    } catch (const Error& error) {
      // Oclgrind's counter overruns its table where work-groups call different functions.
      if (error.fault() != Fault::Crash) throw;
      trial.counted = false;
      result = simulate(plan, trial, inputs_, device_, deadline_);
    }
    std::size_t items = 0;
    for (const Sample& sample : trial.samples) items += sample.itemCount();
    for (std::size_t i = 0; i < plan.launches.size(); ++i) {
      double instructions = trial.counted ? 0 : kUncountedInstructions * trial.samples[i].itemCount();
      for (const auto& [name, tally] : result.histograms[i]) instructions += tally.count;
      const double reportsPerItem = static_cast<double>(result.reports) / items;
      itemCosts_.push_back(kItemCost + instructions / trial.samples[i].itemCount() + kReportCost * reportsPerItem);
    }
    early_ = result.findings;
    if (result.ownBranches)
      noteLeftOut("Oclgrind cannot build the #if branches that your device takes, so it checked those for itself.");
    return noteIfCutShort(result);
  }

  enum class Looking { ForAll, ForAllButRaces, ForRaces };

  void run(const Plan& plan, Looking looking, double budget) {
    const bool onlyRaces = looking == Looking::ForRaces;
    Simulation simulation{.frames = options_.frames,
                          .races = looking != Looking::ForAllButRaces,
                          .uninitialized = options_.uninitialized && !onlyRaces,
                          .printed = onlyRaces ? nullptr : options_.printed};
    fit(plan, budget / static_cast<double>(options_.frames.size()), simulation);
    Simulated result;
    try {
      result = simulate(plan, simulation, inputs_, device_, deadline_);
      // One fault that every work-item makes would keep the later passes from being looked at.
      if (const std::vector<Sample> few = smallSamples(plan, device_); result.flooded && few != simulation.samples) {
        simulation.samples = few;
        simulation.mostRepeats = std::min(simulation.mostRepeats, 2);
        simulation.printed = nullptr;
        const Simulated again = simulate(plan, simulation, inputs_, device_, deadline_);
        merge(result.findings, again.findings);
        result.cutShort = again.cutShort;
      }
    } catch (const Error& error) {
      if (error.fault() == Fault::Cancelled || (early_.empty() && report_.findings.empty())) throw;
      result.cutShort = error.what();
    }
    // A kernel with a size written into it leaves a smaller picture, through no fault of its own.
    if (onlyRaces) std::erase_if(result.findings, [](const Finding& found) { return found.kind != FindingKind::Race; });
    merge(report_.findings, result.findings);
    if (noteIfCutShort(result)) describeRun(plan, simulation, onlyRaces ? "For races, simulated" : "Simulated");
  }

  void noteLeftOut(const std::string& note) {
    report_.notes.push_back(note);
    report_.complete = false;
  }

  // With launches or work-groups left out, a scatter gets wrong places from the passes before it, and they collide.
  void doubtRacesOf(std::set<std::string> kernels) { scatterers_ = std::move(kernels); }

  CheckReport finish() {
    const auto isDoubted = [&](const Finding& found) {
      return found.kind == FindingKind::Race && scatterers_.contains(found.kernel);
    };
    std::erase_if(early_, isDoubted);
    if (!report_.complete && std::erase_if(report_.findings, isDoubted) > 0)
      noteLeftOut(
          "A pass writes where its data says, and with that data incomplete its races cannot be judged. Check it at a "
          "smaller size.");
    merge(report_.findings, early_);
    std::ranges::stable_sort(report_.findings, {},
                             [](const Finding& found) { return std::pair(found.where.file, found.where.line); });
    return report_;
  }

private:
  bool noteIfCutShort(const Simulated& result) {
    if (!result.cutShort.empty()) noteLeftOut("The check did not finish, so there may be more. " + result.cutShort);
    return result.cutShort.empty();
  }

  // What a frame costs with the samples and repeats that `simulation` has so far.
  double frameCost(const Plan& plan, const Simulation& simulation, double launchCost) const {
    double cost = 0;
    for (const int i : launchOrder(plan.steps, simulation.mostRepeats))
      cost += launchCost + itemCosts_[i] * simulation.samples[i].itemCount();
    return cost;
  }

  Sample sampleWithin(double affordableItems, const Launch& launch) const {
    const std::size_t all = productOf(launch.global);
    const auto items = static_cast<std::size_t>(std::clamp<double>(affordableItems, 1, all));
    const bool whole = items == all;
    // A sample of a few large groups would see little of the range.
    const std::size_t groupSize = whole ? 256 : std::clamp<std::size_t>(items / 32, 4, 256);
    const Range local =
        launch.local.empty() ? dividingLocal(launch.global, groupSize, device_.maxWorkGroup) : launch.local;
    const std::size_t groups = std::clamp<std::size_t>(items / productOf(local), 4, whole ? SIZE_MAX : kMostSampled);
    return sampleOf(launch.global, local, groups);
  }

  // Repeats are cut only if even the smallest samples cannot afford them. The launches share what is left equally,
  // and the cheap ones hand on what they do not need.
  void fit(const Plan& plan, double budget, Simulation& simulation) const {
    simulation.samples = smallSamples(plan, device_);
    const double launchCost = kLaunchCost + (simulation.races ? kRaceCostPerByte * bytesOf(plan) : 0);
    for (const int most : {INT_MAX, 64, 16, 4, 2}) {
      simulation.mostRepeats = most;
      if (frameCost(plan, simulation, launchCost) <= budget / 2) break;
    }
    const std::vector<int> order = launchOrder(plan.steps, simulation.mostRepeats);
    budget = std::max(budget - launchCost * order.size(), budget / 2);

    std::map<int, double> costs;  // by launch: of one work-item in all of its runs
    for (const int i : order) costs[i] += itemCosts_[i];
    std::vector<std::pair<int, double>> cheapestFirst(costs.begin(), costs.end());
    const auto wholeCost = [&](const auto& launch) {
      return launch.second * productOf(plan.launches[launch.first].global);
    };
    std::ranges::sort(cheapestFirst, {}, wholeCost);
    std::size_t launchesLeft = cheapestFirst.size();
    for (const auto& [i, cost] : cheapestFirst) {
      const double share = budget / launchesLeft;
      simulation.samples[i] = sampleWithin(share / cost, plan.launches[i]);
      budget -= cost * simulation.samples[i].itemCount();
      --launchesLeft;
    }
  }

  void describeRun(const Plan& plan, const Simulation& simulation, const char* opening) {
    const std::vector<int> order = launchOrder(plan.steps, simulation.mostRepeats);
    bool feedsOn = false;
    for (const int i : std::set(order.begin(), order.end())) {
      const Sample& sample = simulation.samples[i];
      if (plan.launches[i].kernel.empty()) continue;
      const std::string part = sample.groups.empty()
                                   ? "every work-group"
                                   : fmt::format("{} of the {} work-groups", sample.groups.size(), sample.allGroups());
      const std::string note = fmt::format("{} {} of '{}' (range {}, local size {}).", opening, part,
                                           plan.launches[i].name, describe(sample.global), describe(sample.local));
      if (std::ranges::count(report_.notes, note) == 0) report_.notes.push_back(note);
      report_.complete &= sample.groups.empty();
      feedsOn |= !sample.groups.empty() && i != order.back();
    }
    if (order != launchOrder(plan.steps, INT_MAX))
      noteLeftOut(fmt::format("{} only the first {} repetitions of a pass.", opening, simulation.mostRepeats));
    const std::string zeros = "Where a work-group was left out, later passes read zeros in place of its results.";
    if (feedsOn && std::ranges::count(report_.notes, zeros) == 0) noteLeftOut(zeros);
  }

  Inputs& inputs_;
  const DeviceInfo& device_;
  const CheckOptions& options_;
  const Deadline& deadline_;
  std::vector<double> itemCosts_;  // by launch
  std::vector<Finding> early_;     // those of `measure`
  std::set<std::string> scatterers_;
  CheckReport report_;
};

}  // namespace

CheckReport check(const Preset& preset, const Code& code, Inputs& inputs, const DeviceInfo& device,
                  CheckOptions options, const Deadline& deadline) {
  const Plan planned = makePlan(preset, code, inputs, device, {}, deadline).planOrThrow();
  // A sample of the work-groups would mislead a script, so the simulator is given the launches that the device made.
  const auto [plan, isCut] = unrolled(planned, options.frames.front(), inputs, device, deadline);
  const bool losesFrames = planned.launchesVary() && options.frames.size() > 1;
  if (losesFrames) options.frames.resize(1);
  options.uninitialized &= !isCut;
  Checker checker(inputs, device, options, deadline);
  if (planned.launchesVary()) checker.doubtRacesOf(kernelsThatScatter(code));
  if (losesFrames) checker.noteLeftOut("Simulated only the first frame.");
  if (isCut) checker.noteLeftOut("Simulated only the first runs of a pass that runs often, and a few of its ranges.");
  if (plan.launches.empty()) return checker.finish();
  if (!checker.measure(plan)) return checker.finish();

  const std::size_t bytes = bytesOf(plan);
  std::optional<Plan> small;
  if (bytes > (options.budget == kNoBudget ? kMostRaceBytes : kComfortableRaceBytes))
    small = makePlan(preset, code, inputs, device, {.rescale = smallSizeOf}, deadline).plan;
  if (small) small = unrolled(*small, options.frames.front(), inputs, device, deadline).plan;
  const bool smallHelps = small && bytesOf(*small) <= std::min(bytes / 2, kMostRaceBytes);
  if (smallHelps && small->launches.size() == plan.launches.size()) {
    checker.run(plan, Checker::Looking::ForAllButRaces, options.budget * 2 / 3);
    checker.noteLeftOut(
        fmt::format("Races were looked for at the smaller size {}, to save memory.", describe(small->size)));
    checker.run(*small, Checker::Looking::ForRaces, options.budget / 3);
  } else if (bytes <= kMostRaceBytes) {
    checker.run(plan, Checker::Looking::ForAll, options.budget);
  } else {
    checker.run(plan, Checker::Looking::ForAllButRaces, options.budget);
    checker.noteLeftOut("Races were not looked for: the buffers are too large for that. Give them smaller sizes.");
  }
  return checker.finish();
}

}  // namespace kiln
