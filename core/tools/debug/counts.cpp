#include "core/tools/debug/counts.h"

#include <algorithm>
#include <cstdio>

#include "core/run/instrument/rehearsal.h"
#include "core/tools/debug/simulator.h"

namespace kiln {
namespace {

// "call _Z3sinf" is a call of `sin`. Only built-ins are overloaded, so the user's own functions give no name.
std::string builtInCalledBy(const std::string& instruction) {
  std::size_t length = 0;
  int start = 0;
  if (instruction == "call printf") return "printf";
  if (std::sscanf(instruction.c_str(), "call _Z%zu%n", &length, &start) != 1) return "";
  return instruction.substr(start, length);
}

// A sample answers the work-item functions through a function of its own. Each call of it counts as one instruction.
void discountLookUps(Histogram& histogram) {
  const double lookUps = histogram[std::string("call ") + kGroupLookUp].count;
  histogram["load constant"].count -= lookUps;
  histogram["load constant"].bytes -= lookUps * sizeof(std::uint64_t);
  histogram["the rest of the look-ups"].count -= lookUps * (kGroupLookUpInstructions - 1);
}

bool isBookkeeping(const std::string& instruction, bool asWritten) {
  if (instruction.starts_with("call llvm.lifetime") || instruction.starts_with("call llvm.dbg")) return true;
  // Unoptimised code keeps every variable in memory, where a device would use registers.
  return asWritten && (instruction == "alloca" || instruction == "load private" || instruction == "store private");
}

// "global loads" for "load global", and nothing for what is no load or store.
std::string accessNamedBy(const std::string& instruction) {
  if (!instruction.starts_with("load ") && !instruction.starts_with("store ")) return "";
  const std::size_t space = instruction.find(' ');
  return instruction.substr(space + 1) + " " + instruction.substr(0, space) + "s";
}

Counts countsOf(Histogram histogram, const Sample& sample, bool asWritten) {
  Counts counts{.countedItems = sample.itemCount(), .allItems = productOf(sample.global), .asWritten = asWritten};
  const auto items = static_cast<double>(counts.countedItems);
  discountLookUps(histogram);
  for (const auto& [instruction, tally] : histogram) {
    if (tally.count == 0 || isBookkeeping(instruction, asWritten)) continue;
    counts.instructions += tally.count;
    const std::string access = accessNamedBy(instruction);
    if (!access.empty()) counts.accesses[access] = {tally.count / items, tally.bytes / items};
    const std::string builtIn = builtInCalledBy(instruction);
    if (!builtIn.empty() && !builtIn.starts_with("get_")) counts.builtIns[builtIn] += tally.count / items;
  }
  counts.instructions /= items;
  return counts;
}

std::vector<Sample> evenSamples(const Plan& plan, const DeviceInfo& device) {
  constexpr std::size_t kItems = 256;
  std::vector<Sample> samples;
  for (const Launch& launch : plan.launches) {
    const Range local = launch.local.empty() ? dividingLocal(launch.global, 2, device.maxWorkGroup) : launch.local;
    const std::size_t groups = std::max<std::size_t>(kItems / productOf(local), 2);
    samples.push_back(evenSampleOf(launch.global, local, groups));
  }
  return samples;
}

}  // namespace

std::vector<Counts> countInstructions(const Plan& planned, const FrameInputs& frame, Inputs& inputs,
                                      const DeviceInfo& device, const Deadline& deadline) {
  const Plan plan = withFirstLaunches(planned, frame, inputs, device, deadline);
  const auto countWith = [&](Compilation compilation) {
    const Simulation simulation{.samples = evenSamples(plan, device),
                                .mostRepeats = 1,
                                .frames = {frame},
                                .counted = true,
                                .compilation = compilation};
    const Simulated result = simulate(plan, simulation, inputs, device, deadline);
    if (!result.cutShort.empty()) throw Error("Counting did not finish. " + result.cutShort);
    std::vector<Counts> counts;
    for (std::size_t i = 0; i < plan.launches.size(); ++i) {
      if (plan.launches[i].kernel.empty()) continue;
      counts.push_back(countsOf(result.histograms[i], simulation.samples[i], compilation == Compilation::AsWritten));
    }
    return counts;
  };
  try {
    return countWith(Compilation::Optimised);
  } catch (const Error& error) {
    // Its optimiser makes instructions that its interpreter lacks, such as llvm.abs, llvm.fshl and llvm.uadd.sat.
    const bool mayBeTheOptimiser =
        error.fault() == Fault::Crash || error.fault() == Fault::Build || error.fault() == Fault::Input;
    if (!mayBeTheOptimiser) throw;
  }
  return countWith(Compilation::AsWritten);
}

}  // namespace kiln
