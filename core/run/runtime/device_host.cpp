#include "core/run/runtime/device_host.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/run/runtime/failure.h"
#include "core/run/runtime/scalars.h"

namespace kiln {
namespace {

template <class Items>
std::vector<std::string> namesOfAll(const Items& items) {
  std::vector<std::string> names;
  for (const auto& item : items) {
    // Kiln's own records have names in brackets.
    if (!item.name.starts_with('(')) names.push_back(item.name);
  }
  return names;
}

void setNumbers(std::byte* value, const ScriptedArgument& argument, const GivenArgument& given) {
  const Element& element = argument.element;
  const auto lanes = static_cast<std::size_t>(element.lanes);
  if (given.numbers.size() != 1 && given.numbers.size() != lanes) {
    const std::string wanted = lanes == 1 ? "one number" : fmt::format("{} numbers", lanes);
    const std::string found =
        given.numbers.empty() ? "the name '" + given.resource + "'" : std::to_string(given.numbers.size());
    throw Error(fmt::format("'{}' is of type {} and takes {}, not {}.", given.name, nameOf(element), wanted, found));
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    writeScriptNumber(value + argument.offset + lane * sizeOf(element.scalar), element.scalar,
                      given.numbers[lane % given.numbers.size()], given.name);
  }
}

std::string kindOf(const Resource& resource) {
  return fmt::format("{} of {}", resource.storage == Storage::Buffer ? "a buffer" : "an image",
                     nameOf(resource.stored));
}

// Whether a kernel that is meant for `usual` would read the other's bytes as what they are.
bool canStandFor(const Resource& other, const Resource& usual, const Element& wanted) {
  if (other.storage != usual.storage) return false;
  const auto givesFloats = [](const Resource& image) { return image.normalized || isFloat(image.stored.scalar); };
  if (other.storage != Storage::Buffer) return givesFloats(other) == givesFloats(usual);
  if (other.stored.isStruct() || wanted.isStruct()) return other.stored.size == usual.stored.size;
  const auto isLike = [&](Scalar scalar) {
    return isFloat(scalar) == isFloat(other.stored.scalar) && sizeOf(scalar) == sizeOf(other.stored.scalar);
  };
  return isLike(usual.stored.scalar) || isLike(wanted.scalar);
}

std::vector<double> numbersGiven(const GivenControl& given, const ScriptControl& control, const Constants& live) {
  if (given.lanes.empty()) throw Error(fmt::format("'{}' cannot be {}. {}", control.name, given.text, given.problem));
  std::vector<double> values;
  for (const LiveFormula& lane : given.lanes) {
    Formula formula(lane.expression);
    formula.assign(lane.constants);
    formula.assign(live);
    values.push_back(formula.evaluate());
  }
  if (values.size() == 1) values.resize(control.values.size(), values[0]);
  if (values.size() == control.values.size()) return values;
  throw Error(
      fmt::format("'{}' has {} numbers, but it is set to {}.", control.name, control.values.size(), given.text));
}

}  // namespace

void DeviceHost::forgetUses() {
  uses_ = {std::vector<int>(plan_.launches.size()), std::vector<bool>(plan_.resources.size())};
}

std::optional<int> DeviceHost::passNamed(std::string_view name) const {
  const auto found = std::ranges::find(plan_.launches, name, &Launch::name);
  if (found != plan_.launches.end()) {
    if (std::ranges::count(found + 1, plan_.launches.end(), name, &Launch::name) == 0)
      return static_cast<int>(found - plan_.launches.begin());
    throw Error(fmt::format("Several passes are called '{}'. Give each a name of its own.", name));
  }
  if (std::ranges::count(plan_.script->idlePasses, name) > 0) return std::nullopt;
  const std::string hint = suggestion(name, namesOfAll(plan_.launches));
  throw Error(
      fmt::format("There is no pass '{}'.{}{}", name, hint,
                  hint.ends_with('?') ? "" : " A kernel needs a pass in the preset before a script can run it."));
}

int DeviceHost::resourceNamed(std::string_view name) const {
  const auto found = std::ranges::find(plan_.resources, name, &Resource::name);
  if (found != plan_.resources.end()) return static_cast<int>(found - plan_.resources.begin());
  throw Error(fmt::format("There is no resource '{}'.{}", name, suggestion(name, namesOfAll(plan_.resources))));
}

void DeviceHost::noteWritten(int resource) {
  uses_.written[resource] = true;
  memories_[resource]->markWritten();
}

void DeviceHost::setResource(Launcher& launcher, const ScriptedArgument& argument, const GivenArgument& given) {
  if (!given.numbers.empty())
    throw Error(
        fmt::format("'{}' takes the name of a resource, in quotes. To give it numbers, use write.", given.name));
  const int resource = resourceNamed(given.resource);
  const Resource& usual = plan_.resources[std::get<MemoryArgument>(launcher.next().arguments[argument.index]).resource];
  if (!canStandFor(plan_.resources[resource], usual, argument.element)) {
    throw Error(fmt::format("'{}' takes {}, but '{}' is {}.", given.name, kindOf(usual), given.resource,
                            kindOf(plan_.resources[resource])));
  }
  launcher.setResource(argument.index, resource);
}

void DeviceHost::setArgument(int pass, Launcher& launcher, const GivenArgument& given) {
  const std::vector<ScriptedArgument>& arguments = plan_.script->passes[pass].arguments;
  const auto argument = std::ranges::find(arguments, given.name, &ScriptedArgument::name);
  if (argument == arguments.end()) {
    if (isCounter(given.name)) return;
    throw Error(fmt::format("The pass '{}' has no argument '{}'.{}", launcher.next().name, given.name,
                            suggestion(given.name, namesOfAll(arguments))));
  }
  if (argument->kind == ArgumentKind::Value)
    return setNumbers(launcher.bytesOfValue(argument->index), *argument, given);
  if (argument->kind != ArgumentKind::Local) return setResource(launcher, *argument, given);
  const double count = given.numbers.size() == 1 ? toDouble(given.numbers[0]) : 0;
  if (!(count >= 1 && count <= limits::kWorkItems))
    throw Error(fmt::format("'{}' is local memory, and takes its number of elements.", given.name));
  launcher.setLocalBytes(argument->index, static_cast<std::size_t>(count) * argument->element.size);
}

void DeviceHost::run(const PassCall& call) {
  const std::optional<int> pass = passNamed(call.pass);
  if (!pass) return;
  Constants& live = queue_.live();
  live.find("iteration")->second = uses_.launches[*pass]++;
  for (const GivenArgument& given : call.arguments) {
    if (isCounter(given.name) && !given.numbers.empty()) live[given.name] = toDouble(given.numbers[0]);
  }
  Launcher& launcher = queue_.begin(*pass);
  if (!launcher.next().kernel.empty()) {
    const bool hasOwnRange = !call.global.empty() || !plan_.launches[*pass].live.global.empty();
    launcher.setRanges(hasOwnRange ? call.global : plan_.script->passes[*pass].global, call.local);
    for (const GivenArgument& given : call.arguments) setArgument(*pass, launcher, given);
  }
  // A count that was read may well be 0, and OpenCL refuses an empty range.
  if (std::ranges::count(call.global, 0U) > 0) return;
  for (const BoundArgument& argument : launcher.next().arguments) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    if (memory != nullptr && memory->written) noteWritten(memory->resource);
  }
  queue_.launch(*pass);
}

std::vector<ScriptNumber> DeviceHost::read(std::string_view resource, std::size_t first,
                                           std::optional<std::size_t> count) {
  Memory& memory = *memories_[resourceNamed(resource)];
  return explained("read a resource back", [&] { return readScalars(memory, first, count); });
}

void DeviceHost::write(std::string_view resource, std::span<const ScriptNumber> values, std::size_t first) {
  const int index = resourceNamed(resource);
  ResourceWrite write = writeOfScalars(plan_.resources[index], values, first);
  if (values.empty()) return;
  write.resource = index;
  noteWritten(index);
  explained("write to a resource", [&] { queue_.write(std::move(write)); });
}

void DeviceHost::swap(std::string_view one, std::string_view other) {
  const ResourceSwap swap{resourceNamed(one), resourceNamed(other)};
  const Resource& first = plan_.resources[swap.one];
  const Resource& second = plan_.resources[swap.other];
  const auto formOf = [](const Resource& it) {
    return std::tie(it.storage, it.stored, it.shape.extent, it.normalized, it.slack);
  };
  if (formOf(first) != formOf(second)) {
    throw Error(fmt::format("Only resources of one type and size can be swapped. '{}' is {}, {}, and '{}' is {}, {}.",
                            one, kindOf(first), describe(first.shape.extent), other, kindOf(second),
                            describe(second.shape.extent)));
  }
  noteWritten(swap.one);
  noteWritten(swap.other);
  queue_.swap(swap);
}

void DeviceHost::show(std::string_view resource) {
  uses_.requests.shown = plan_.resources[resourceNamed(resource)].name;
}

ControlValue DeviceHost::control(const ScriptControl& control) {
  std::vector<ScriptControl>& asked = uses_.requests.controls;
  if (std::ranges::count(asked, control.name, &ScriptControl::name) == 0) {
    constexpr std::size_t kMostControls = 256;
    if (asked.size() == kMostControls)
      throw Error(fmt::format("A script can have at most {} controls.", kMostControls));
    asked.push_back(control);
  }
  const auto given = plan_.script->controls.find(control.name);
  const bool isGiven = given != plan_.script->controls.end();
  const std::vector<std::string>& choices = control.choices;
  if (std::ranges::all_of(choices, [](const std::string& choice) { return parseNumber(choice).has_value(); }))
    return isGiven ? numbersGiven(given->second, control, queue_.live()) : control.values;

  // As for an argument, a choice is set by its word or by its place.
  std::string text = isGiven ? given->second.text : formatNumber(control.values[0]);
  if (std::ranges::count(choices, text) > 0) return text;
  const double place = parseNumber(text).value_or(-1);
  if (place >= 0 && place < static_cast<double>(choices.size())) return choices[static_cast<std::size_t>(place)];
  throw Error(fmt::format("'{}' has no choice '{}'.{}", control.name, text, suggestion(text, choices)));
}

}  // namespace kiln
