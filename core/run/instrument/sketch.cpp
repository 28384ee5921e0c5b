#include "core/run/instrument/sketch.h"

#include <algorithm>

#include "core/run/instrument/extra_arguments.h"

namespace kiln {
namespace {

// One size for every lattice, since PoCL compiles a kernel again for each.
constexpr std::size_t kGroupWidth = 8;

ValueArgument argumentOf(const SketchIds& ids) {
  return {Blob::copyOf(reinterpret_cast<const std::byte*>(&ids), sizeof ids)};
}

// Whether every frame makes all of its launches, and ends with a single one of the plan's last.
bool endsInOneLaunch(const Plan& plan) {
  if (plan.steps.empty() || plan.launchesVary()) return false;
  bool anyRunsOnce = false;
  forEachLaunch(plan.steps, [&](int, const Step* once) { anyRunsOnce |= once != nullptr; });
  const Step& last = plan.steps.back();
  const bool isLastLaunch = last.launch >= 0 && last.launch == std::ssize(plan.launches) - 1;
  return !anyRunsOnce && isLastLaunch && last.repeat == 1 && !plan.launches.back().kernel.empty();
}

int usesOf(const Plan& plan, int resource) {
  int uses = 0;
  for (const Launch& launch : plan.launches) {
    for (const BoundArgument& argument : launch.arguments) {
      const auto* memory = std::get_if<MemoryArgument>(&argument);
      if (memory != nullptr && memory->resource == resource) ++uses;
    }
  }
  return uses;
}

bool isFlatBlankPicture(const Resource& resource) {
  const bool isFlat = resource.storage == Storage::Buffer || resource.storage == Storage::Image2d;
  const bool hasWholePixels = resource.layout != Layout::Planar && !resource.stored.isStruct();
  const bool isPicture = resource.shape.picture && resource.shape.extent.depth == 1;
  return isFlat && hasWholePixels && isPicture && resource.contents.empty();
}

// Nothing unless the range has one work-item for each pixel, and a few to spare if it was rounded up.
std::optional<IdOrder> idOrderOf(const Launch& launch, const Extent& extent, bool rowsFirst) {
  const auto covers = [&](std::size_t dimension, std::size_t pixels) {
    const std::size_t spare = launch.local.empty() ? 0 : launch.local[dimension] - 1;
    return launch.global[dimension] >= pixels && launch.global[dimension] <= pixels + spare;
  };
  if (!launch.offset.empty()) return std::nullopt;
  if (launch.global.size() == 1 && covers(0, extent.count())) return IdOrder::Linear;
  if (launch.global.size() != 2) return std::nullopt;
  const bool fitsRowsFirst = covers(0, extent.height) && covers(1, extent.width);
  if (rowsFirst && fitsRowsFirst) return IdOrder::RowsFirst;
  if (covers(0, extent.width) && covers(1, extent.height)) return IdOrder::ColumnsFirst;
  return std::nullopt;
}

// The pictures that the plan's last launch writes, and that nothing reads.
std::map<std::string, IdOrder> picturesOf(const Plan& plan, const Kernel& kernel) {
  const Launch& launch = plan.launches.back();
  std::map<std::string, IdOrder> pictures;
  for (std::size_t i = 0; i < std::min(launch.arguments.size(), kernel.arguments.size()); ++i) {
    const auto* memory = std::get_if<MemoryArgument>(&launch.arguments[i]);
    const Usage& usage = kernel.arguments[i].usage;
    if (memory == nullptr || !memory->written || usage.read || usesOf(plan, memory->resource) > 1) continue;
    const Resource& resource = plan.resources[memory->resource];
    if (!isFlatBlankPicture(resource)) continue;
    const bool rowsFirst = usage.rowsFirst && !resource.transposed;
    if (const auto order = idOrderOf(launch, resource.shape.extent, rowsFirst)) pictures[resource.name] = *order;
  }
  return pictures;
}

SketchIds idsOf(const Launch& launch, const Resource& picture, IdOrder order, const Lattice& lattice) {
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  const auto sizeAlong = [&](const Range& range, std::size_t dimension) {
    return dimension < range.size() ? narrow(range[dimension]) : 1;
  };
  const SketchIds::Axis x{.first = narrow(lattice.firstX()), .perColumn = narrow(lattice.stepX)};
  const SketchIds::Axis y{.first = narrow(lattice.firstY()), .perRow = narrow(lattice.stepY)};
  SketchIds ids{.sampled = 1, .lastColumn = narrow(lattice.columns() - 1), .axes = {x, y}};
  if (order == IdOrder::RowsFirst) ids.axes = {y, x};
  if (order == IdOrder::Linear) {
    const std::uint32_t width = narrow(picture.shape.extent.width);
    ids.axes = {SketchIds::Axis{x.first + y.first * width, x.perColumn, y.perRow * width}, {}};
  }
  ids.globalSize = {sizeAlong(launch.global, 0), sizeAlong(launch.global, 1)};
  ids.localSize = {sizeAlong(launch.local, 0), sizeAlong(launch.local, 1)};
  return ids;
}

}  // namespace

std::optional<SketchPlan> SketchMaker::make(const Plan& plan, const Code& code, const DeviceInfo& device,
                                            Analyzer& analyzer, const Deadline& deadline) {
  // The marks are made and read by the host, which is quick only in memory that it shares with the device.
  const bool isProcessor = device.type == DeviceType::Cpu || device.type == DeviceType::Rasteriser;
  if (!isProcessor || plan.stateful || !endsInOneLaunch(plan)) return std::nullopt;
  const Launch& last = plan.launches.back();
  const std::vector<Kernel>& kernels = code.units.at(last.program).analysis.kernels;
  const auto kernel = std::ranges::find(kernels, last.kernel, &Kernel::name);
  if (kernel == kernels.end() || !kernel->bodyKnown || !kernel->requiredLocal.empty()) return std::nullopt;
  SketchPlan sketch{plan, picturesOf(plan, *kernel)};
  if (sketch.pictures.empty()) return std::nullopt;

  const Program& program = plan.programs[last.program];
  // Earlier passes may scatter or count, where a last digit decides much more than one pixel's colour.
  const bool servesOnePass = std::ranges::count(plan.launches, last.program, &Launch::program) == 1;
  const Mathematics mathematics = servesOnePass ? Mathematics::Quick : Mathematics::Drivers;
  if (program != original_ || device != device_ || mathematics != mathematics_) {
    rewritten_ = rewriteForSketch(program, analyzer.ask(MapProgram{program, device}, deadline), device, mathematics);
    original_ = program;
    device_ = device;
    mathematics_ = mathematics;
  }
  if (!rewritten_ || rewritten_->prints || !rewritten_->independentKernels.contains(last.kernel)) return std::nullopt;

  sketch.plan.programs[last.program] = rewritten_->program;
  for (Launch& launch : sketch.plan.launches) {
    if (launch.program == last.program && !launch.kernel.empty()) launch.arguments.emplace_back(argumentOf({}));
  }
  // Memory that holds marks must never be taken over by an exact plan.
  for (Resource& resource : sketch.plan.resources) {
    if (sketch.pictures.contains(resource.name)) resource.fingerprint = ~resource.fingerprint;
  }
  return sketch;
}

Plan onLattice(const SketchPlan& sketch, const std::string& name, const Lattice& lattice) {
  Plan plan = sketch.plan;
  Launch& launch = plan.launches.back();
  launch.arguments.back() = argumentOf(idsOf(launch, *plan.find(name), sketch.pictures.at(name), lattice));
  const std::size_t groups = (lattice.columns() + kGroupWidth - 1) / kGroupWidth;
  launch.global = {groups * kGroupWidth, lattice.rows()};
  launch.local = {kGroupWidth, 1};
  return plan;
}

}  // namespace kiln
