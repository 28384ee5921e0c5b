#include "core/run/session/translated_kernels.h"

#include <algorithm>
#include <array>

#include "core/base/model/text.h"

namespace kiln {
namespace {

// The array through which threads exchange values says nothing about the block, and fits any.
void forgetLanes(Kernel& kernel) {
  if (kernel.localArray == std::vector{kLaneSlots}) kernel.localArray.clear();
  IndexModel& model = kernel.indices;
  if (model.localArrays.empty()) return;
  model.localArrays.pop_back();
  const auto lanes = static_cast<int>(kernel.arguments.size() + model.localArrays.size());
  std::erase_if(model.accesses, [&](const IndexedAccess& access) { return access.memory == lanes; });
  std::erase(model.lost, lanes);
}

// Inference takes the shape of a kernel's local array for that of its work-groups. The indices know better.
void suggestBlock(const std::array<std::size_t, 3>& sides, Kernel& kernel) {
  if (sides == std::array<std::size_t, 3>{}) return;
  constexpr std::array<std::size_t, 3> kUsual{16, 16, 1};
  const auto axes = static_cast<std::size_t>(kernel.dimensions);
  if (kernel.localArray.size() != axes) kernel.localArray.assign(kUsual.begin(), kUsual.begin() + axes);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (sides.at(axis) > 0) kernel.localArray[axis] = sides.at(axis);
  }
}

// An argument whose name OpenCL reserves was renamed, but is still set by the name that the user gave it.
void restoreSpellings(const Translation& translation, Kernel& kernel) {
  for (Argument& argument : kernel.arguments) {
    const auto spelling = translation.spellings.find(argument.name);
    if (spelling == translation.spellings.end()) continue;
    const bool isTaken = std::ranges::count(kernel.arguments, spelling->second, &Argument::name) > 0;
    if (!isTaken) argument.name = spelling->second;
  }
}

// The translation makes structs of halves, which OpenCL 1.2 has no variables of, and at times of 3-vectors.
void restoreVector(Argument& argument) {
  constexpr std::string_view kPrefix = "kiln_";
  const std::size_t start = argument.type.find(kPrefix);
  if (start == std::string::npos) return;
  const std::string rest = argument.type.substr(start + kPrefix.size());
  const std::optional<Element> vector = elementNamed(rest.substr(0, rest.find_first_of("* ")));
  if (!vector) return;
  argument.type.erase(start, kPrefix.size());
  argument.element = Element::tight(vector->scalar, vector->lanes);
}

void takeHostLaunch(const HostLaunch& launch, Kernel& kernel) {
  kernel.hostGrid = launch.grid;
  kernel.hostBlock = launch.block;
  for (Argument& argument : kernel.arguments) {
    if (argument.kind == ArgumentKind::Local) argument.hostBytes = launch.sharedBytes;
    if (const auto bytes = launch.bytes.find(argument.name); bytes != launch.bytes.end())
      argument.hostBytes = bytes->second;
    if (const auto capacity = launch.capacities.find(argument.name); capacity != launch.capacities.end())
      argument.hostBytes = capacity->second * argument.element.size;
    const auto value = launch.values.find(argument.name);
    const Element& element = argument.element;
    const bool isOneNumber = argument.kind == ArgumentKind::Value && !element.isStruct() && element.lanes == 1;
    if (value == launch.values.end() || !isOneNumber) continue;
    argument.hostValue = value->second;
    // A whole number may be a size, which must fit the user's data and not the host's. The binder weighs that.
    if (isFloat(element.scalar) && argument.annotations.empty())
      argument.annotations.push_back({"value=" + formatNumber(value->second), argument.where});
  }
}

void takeFacts(const TranslatedKernel& facts, Kernel& kernel) {
  kernel.dimensions = facts.dimensions;
  kernel.usesWarps = facts.usesWarps;
  if (facts.hasLanes) forgetLanes(kernel);
  suggestBlock(facts.assumedBlock, kernel);
  takeHostLaunch(facts.host, kernel);
}

}  // namespace

Analysis inTermsOfSource(Analysis analysis, const Translation& translation) {
  // The translation leaves out the macros that its kernels do not use, but a size may still name them.
  for (const auto& [name, value] : translation.macroValues) analysis.macroValues[name] = value;
  // Both parses warn of the same things, and the first knows the user's columns.
  std::erase_if(analysis.diagnostics, [](const Diagnostic& found) {
    return found.severity != Severity::Error && found.code != DiagnosticCode::DriverTrap;
  });
  analysis.diagnostics.insert(analysis.diagnostics.begin(), translation.diagnostics.begin(),
                              translation.diagnostics.end());
  // Some are refused only for where their threads meet.
  std::erase_if(analysis.kernels, [&](const Kernel& kernel) { return !translation.kernels.contains(kernel.name); });
  for (Kernel& kernel : analysis.kernels) {
    restoreSpellings(translation, kernel);
    std::ranges::for_each(kernel.arguments, restoreVector);
    takeFacts(translation.kernels.at(kernel.name), kernel);
  }
  return analysis;
}

}  // namespace kiln
