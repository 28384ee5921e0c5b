#include "core/plan/binding/host_launch.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/text.h"
#include "core/plan/binding/ranges.h"
#include "core/plan/binding/values.h"

namespace kiln::binding {

void takeHostBlock(Binder& binder, PassState& pass) {
  const Kernel& kernel = *pass.kernel;
  const bool sharesMemory = kernel.localBytes > 0 || kernel.usesWarps ||
                            std::ranges::count(kernel.arguments, ArgumentKind::Local, &Argument::kind) > 0;
  if (kernel.hostBlock.empty() || !sharesMemory || !pass.said.local.empty()) return;
  const Range block(kernel.hostBlock.begin(), kernel.hostBlock.begin() + kernel.dimensions);
  const std::size_t threads = kernel.hostBlock[0] * kernel.hostBlock[1] * kernel.hostBlock[2];
  const std::size_t most = largestGroup(pass, binder.device);
  if (threads > most) {
    binder.problems.add(
        {Severity::Warning, kernel.where,
         fmt::format("The host code launches '{}' in blocks of {} threads, but this device allows it {}. It runs in "
                     "smaller blocks, which may change its result.",
                     kernel.name, threads, most)});
    return;
  }
  for (const std::size_t side : block) pass.said.local.push_back(std::to_string(side));
}

void takeHostCount(ResourceState& state) {
  Slot& slot = state.firstSlot();
  const Argument& argument = *slot.argument;
  Settings& said = state.settings;
  if (argument.hostBytes < slot.element.size || said.count || said.size || said.values || said.file) return;
  const bool isScatteredInto = slot.writes && !argument.usage.indexedById;
  const bool isCountedIn = slot.guess->memory.gathered.has_value();
  if (!argument.constantSpace && !isScatteredInto && !isCountedIn) return;
  said.count = SettingText{std::to_string(argument.hostBytes / slot.element.size)};
  state.countIsGuessed = !argument.constantSpace;
  if (state.countIsGuessed) slot.reason += "; as large as the host code makes it";
}

void padConstantArrays(const Binder& binder, Plan& plan) {
  for (const PassState& pass : binder.passes) {
    for (const Slot* slot : pass.memorySlots) {
      const auto resource = std::ranges::find(plan.resources, slot->resource, &Resource::name);
      if (!slot->argument->constantSpace || resource == plan.resources.end()) continue;
      std::vector<std::string>& values = resource->contents.values;
      const std::size_t count = resource->shape.extent.count();
      const std::size_t capacity = slot->argument->hostBytes / resource->stored.size;
      if (capacity <= count || values.size() < count) continue;
      values.resize(values.size() / count * capacity, "0");
      resource->shape.extent = {capacity};
      resource->shape.picture = false;
      resource->fingerprint += capacity;
    }
  }
}

std::size_t dynamicSharedBytes(Binder& binder, PassState& pass, Slot& slot, std::size_t elements) {
  const std::size_t reached = elements * slot.element.size;
  const std::size_t hosts = slot.argument->hostBytes;
  // The host's bytes are for the host's block and values. With others, they may be too few.
  const auto differsFromHosts = [&](Slot& other) {
    const std::optional<double>& value = other.argument->hostValue;
    return other.kind == ArgumentKind::Value && !isFloat(other.element.scalar) && value &&
           numbersOf(binder, pass, other).at(0).value != *value;
  };
  Range block = localOf(binder, pass);
  block.resize(3, 1);
  const bool isHostsLaunch = block == pass.kernel->hostBlock && std::ranges::none_of(pass.slots, differsFromHosts);
  if (hosts > 0 && hosts >= reached && isHostsLaunch) {
    slot.reason += fmt::format("; the host code gives it {}", formatBytes(hosts));
    return hosts;
  }
  if (reached > 0) {
    slot.reason += fmt::format("; its indices reach {} elements", elements);
    return reached;
  }
  // Spare bytes change no result, though they may cost a GPU some speed.
  constexpr std::size_t kMostInCuda = std::size_t{48} << 10;
  constexpr std::size_t kLeftToTheDriver = 1024;
  const std::size_t most = std::min<std::size_t>(kMostInCuda, binder.device.localMemoryBytes);
  const std::size_t room = most - std::min(most - slot.element.size, pass.kernel->localBytes + kLeftToTheDriver);
  slot.reason += fmt::format("; nothing tells its size, so it gets all that is left: {}", formatBytes(room));
  slot.origin = Origin::Defaulted;
  return room / slot.element.size * slot.element.size;
}

void addHostLaunch(const Binder& binder, const PassState& pass, Posed& posed) {
  const Kernel& kernel = *pass.kernel;
  solving::Puzzle& puzzle = posed.puzzle;
  bool dataDiffers = false;
  for (std::size_t i = 0; i < posed.buffers.size(); ++i) {
    const Slot* slot = posed.buffers[i];
    solving::Buffer& buffer = puzzle.buffers[i];
    if (slot == nullptr || slot->argument->constantSpace || buffer.arrangements.empty()) continue;
    buffer.hostBytes = static_cast<double>(slot->argument->hostBytes);
    const bool isAsLarge = std::ranges::count(buffer.arrangements, buffer.hostBytes, &solving::Arrangement::bytes) > 0;
    // Where the solver cannot see its indices, only its size can show that the host's launch suits it.
    const bool isUnseen = buffer.sizing == solving::Sizing::Ignored ||
                          std::ranges::count(puzzle.model.accesses, static_cast<int>(i), &IndexedAccess::memory) == 0;
    dataDiffers |= slot->memory->hasOwnFile() && !isAsLarge && isUnseen && slot->usage().read;
  }
  for (std::size_t i = 0; i < posed.parameters.size(); ++i) {
    const Slot* slot = posed.parameters[i].slot;
    if (slot != nullptr && puzzle.parameters[i].isOpen && (!dataDiffers || slot->isTheHosts))
      puzzle.parameters[i].hostValue = slot->argument->hostValue;
  }
  if (kernel.hostBlock.empty()) return;
  solving::Sides local{1, 1, 1};
  solving::Sides global{1, 1, 1};
  for (int axis = 0; axis < kernel.dimensions; ++axis) {
    local.at(axis) = static_cast<double>(kernel.hostBlock[axis]);
    if (!kernel.hostGrid.empty()) global.at(axis) = static_cast<double>(kernel.hostGrid[axis]) * local.at(axis);
  }
  const bool mayBeTaken = puzzle.localIsOpen ? local[0] * local[1] * local[2] <= puzzle.largestGroup
                                             : local == puzzle.first.local || !posed.groupsMatter;
  if (!mayBeTaken) return;
  puzzle.hostLocal = local;
  if (!kernel.hostGrid.empty() && puzzle.globalIsOpen && !binder.preset.size && !dataDiffers)
    puzzle.hostGlobal = global;
}

}  // namespace kiln::binding
