#include "core/tools/profile/profile.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/run/instrument/work_item.h"
#include "core/tools/profile/lines.h"

namespace kiln {
namespace {

// One for each program that the frame runs, with all of its kernels that it runs, so that the map shares its build.
std::map<int, TracedCopy> addCostCopies(Plan& plan, const std::vector<int>& order, Engine& engine,
                                        const Deadline& deadline) {
  std::map<int, std::set<std::string>> kernels;
  for (const int index : order) {
    const Launch& launch = plan.launches.at(index);
    if (!launch.kernel.empty()) kernels[launch.program].insert(launch.kernel);
  }
  if (kernels.empty()) throw Error("No pass runs in this frame, so there is nothing to profile.");
  std::map<int, TracedCopy> copies;
  for (const auto& [program, names] : kernels)
    copies[program] = addTracedCopy(plan, program, {names.begin(), names.end()}, TraceAim::Costs, {}, engine, deadline);
  return copies;
}

// The model has no addresses for them, so each counts once, whole.
double imageBytesOf(const Plan& plan, const Launch& launch) {
  double bytes = 0;
  for (const BoundArgument& argument : launch.arguments) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    const Resource* resource = memory != nullptr ? &plan.resources.at(memory->resource) : nullptr;
    if (resource != nullptr && resource->storage != Storage::Buffer)
      bytes += static_cast<double>(resource->byteCount());
  }
  return bytes;
}

void noteUntraced(const TracedProgram& program, std::vector<std::string>& notes) {
  if (program.untraced.empty()) return;
  notes.push_back(
      fmt::format("Copies by a work-group, and structs with no name, are not counted. The first is on line {}.",
                  program.untraced.front().line));
}

}  // namespace

Profile profileOf(Engine& engine, const FrameSnapshot& snapshot, const Deadline& whole) {
  const std::vector<int> order = launchOrderOf(snapshot, engine, whole);
  Plan plan = snapshot.plan;
  const std::map<int, TracedCopy> copies = addCostCopies(plan, order, engine, deadlineToPrepare(snapshot, whole));
  std::vector<CostSample> samples;
  double imageBytes = 0;
  for (int i = 0; i < std::ssize(plan.launches); ++i) {
    const Launch& launch = plan.launches[i];
    const auto runs = static_cast<int>(std::ranges::count(order, i));
    if (runs == 0 || launch.kernel.empty()) continue;
    samples.emplace_back(plan, i, runs, copies.at(launch.program), engine.device());
    imageBytes += runs * imageBytesOf(plan, launch);
  }
  const auto run = [&] {
    Plan shadowed = plan;
    for (const CostSample& sample : samples) sample.equip(shadowed, engine.device());
    return runInPlace(engine, snapshot, shadowed, whole);
  };
  const RanCopy counted = run();
  for (CostSample& sample : samples) sample.readCounts(counted);
  const RanCopy logged = run();
  std::vector<PassCounts> passes;
  passes.reserve(samples.size());
  for (const CostSample& sample : samples) passes.push_back(sample.readLogs(logged));

  Profile profile = profileFrom(passes);
  profile.totals.memoryBytes += imageBytes;
  profile.totals.launches = order.size();
  for (const CostSample& sample : samples) sample.addNotes(profile.notes);
  for (const auto& [program, copy] : copies) noteUntraced(*copy.tables, profile.notes);
  return profile;
}

Array workMapOf(Engine& engine, const FrameSnapshot& snapshot, const Deadline& whole) {
  const std::string name = "(work)";
  const std::vector<int> order = launchOrderOf(snapshot, engine, whole);
  const Deadline preparing = deadlineToPrepare(snapshot, whole);
  Plan plan = withWidestRanges(snapshot.plan, snapshot.state, {&snapshot.inputs, 1}, engine, preparing);
  const auto index = static_cast<int>(&launchNamed(plan, "") - plan.launches.data());
  Launch& launch = plan.launches[index];
  const auto runs = static_cast<int>(std::ranges::count(order, index));
  if (runs == 0) throw Error("'" + launch.name + "' does not run in this frame, so it has no map.");
  const TracedCopy copy = addCostCopies(plan, order, engine, preparing).at(launch.program);

  Range sides = launch.global;
  sides.resize(3, 1);
  const Element word = Element::tight(Scalar::UInt);
  const CostOrders orders{.countsAt = static_cast<std::uint32_t>(kSpareEvents * sizeof(CostEvent) / word.size),
                          .mapWidth = static_cast<std::uint32_t>(sides[0]),
                          .mapHeight = static_cast<std::uint32_t>(sides[1])};
  const ArrayShape record{word, {orders.countsAt + sides[0] * sides[1] * sides[2]}, false};
  launch.shadow = Shadow{copy.program, addRecord(plan, name, record, false, engine.device()), bytesOfOrders(orders),
                         sampledTurnsOf(runs), endsTheFrame(plan, index)};
  const RanCopy ran = runInPlace(engine, snapshot, plan, whole);
  const Array words = ran.worker.read(name, ran.deadline).array;
  const ArrayShape grid = gridOf(plan, launch, word);
  return {grid, Blob::copyOf(words.bytes.data() + orders.countsAt * word.size, grid.byteCount())};
}

}  // namespace kiln
