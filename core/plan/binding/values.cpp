#include "core/plan/binding/values.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/text.h"
#include "core/plan/binding/defaults.h"
#include "core/plan/binding/expressions.h"
#include "core/plan/binding/numbers.h"
#include "core/plan/binding/ranges.h"
#include "core/plan/binding/sizes.h"

namespace kiln::binding {
namespace {

// The place of the word that was chosen. Nothing if the value is a number or an expression instead.
std::optional<std::size_t> chosenWord(const Slot& slot) {
  const std::string& text = slot.settings.value->text;
  const std::vector<std::string>& choices = slot.settings.choices;
  if (areNumbers(choices)) return std::nullopt;
  if (const auto choice = std::ranges::find(choices, text); choice != choices.end()) return choice - choices.begin();
  const bool isArithmetic = parseNumber(text) || text.find_first_of("(+*/%?") != std::string::npos;
  if (isArithmetic) return std::nullopt;
  throw Error(fmt::format("'{}' has no choice '{}'.{}", slot.name, text, suggestion(text, choices)));
}

// One number serves every lane, and a colour with no alpha is opaque.
std::vector<std::string> laneTexts(const Slot& slot) {
  const std::string& text = slot.settings.value->text;
  const std::size_t lanes = slot.element.lanes;
  std::vector<std::string> items = splitList(text);
  if (items.size() == 1) items.resize(lanes, std::string(items[0]));
  if (items.size() == 3 && lanes == 4 && slot.settings.control == Control::Color)
    items.emplace_back(isFloat(slot.element.scalar) ? "1" : "255");
  if (items.size() == lanes) return items;
  const std::string wanted = lanes == 1 ? "one number" : std::to_string(lanes) + " numbers";
  const char* hint = lanes == 1 ? " The decimal mark is a point, as in 0.5." : "";
  throw Error(fmt::format("'{}' is of type {} and takes {}, but '{}' has {}.{}", slot.name, slot.type, wanted, text,
                          items.size(), hint));
}

std::vector<Number> saidNumbers(Binder& binder, PassState& pass, const Slot& slot) {
  if (const auto place = chosenWord(slot))
    return std::vector<Number>(slot.element.lanes, {static_cast<double>(*place)});
  const Scalar scalar = slot.element.scalar;
  std::vector<Number> numbers;
  for (const std::string& text : laneTexts(slot)) {
    Number number = numberOf(binder, pass, text);
    if (number.live.empty() && !canHold(scalar, number.value, text))
      throw Error(fmt::format("'{}' is of type {}, so it cannot be {}.", slot.name, nameOf(scalar), text));
    if (!isFloat(scalar)) number.value = roundedDown(number.value);
    numbers.push_back(number);
  }
  return numbers;
}

// Spare lanes are 1, as the depth of a flat picture is.
std::vector<Number> fixedLanes(const Slot& slot, std::initializer_list<std::size_t> values) {
  std::vector<Number> numbers;
  for (const std::size_t value : values) numbers.push_back({static_cast<double>(value)});
  numbers.resize(slot.element.lanes, {1});
  return numbers;
}

// One expression serves every lane. After several, spare lanes are 0.
std::vector<Number> liveLanes(const Slot& slot, const std::vector<std::string>& expressions) {
  std::vector<Number> numbers;
  numbers.reserve(expressions.size());
  for (const std::string& text : expressions) numbers.push_back({.live = text});
  numbers.resize(slot.element.lanes, {.live = expressions.size() == 1 ? expressions[0] : "0"});
  return numbers;
}

// In pixels. As in Shadertoy, z and w are x and y while a button is down.
std::vector<Number> pointerNumbers(Binder& binder, const PassState& pass, const Slot& slot) {
  ResourceState* owner = ownerOf(pass, slot);
  const bool overOwner = owner != nullptr && owner->form != Form::List;
  const Extent& extent = overOwner ? extentOf(binder, *owner) : pictureSize(binder);
  const char* delta = slot.role == Role::MouseDelta ? "d" : "";
  const std::string x = fmt::format("pointer.{}x * {}", delta, extent.width);
  const std::string y = fmt::format("pointer.{}y * {}", delta, extent.height);
  if (slot.element.lanes == 1) return liveLanes(slot, {slot.number->isVertical ? y : x});
  return liveLanes(slot, {x, y, x + " * (pointer.buttons > 0)", y + " * (pointer.buttons > 0)"});
}

// A list has a count, but no sides of its own: those are the sides of the pass's grid.
Extent extentMeasured(Binder& binder, PassState& pass, ResourceState* owner, Role role) {
  if (owner == nullptr) return pictureSize(binder);
  if (owner->form != Form::List || role == Role::Count) return extentOf(binder, *owner);
  // A 1-D kernel that asks for both sides means the file's.
  const bool asksForBoth = pass.withRole(Role::Width) != nullptr && pass.withRole(Role::Height) != nullptr;
  const std::optional<Extent> rows = sidesOfStructs(pass, extentOf(binder, *owner).count());
  if (rows && asksForBoth && pass.kernel->dimensions == 1) return *rows;
  Extent grid = gridOf(binder, pass);
  if (pass.indexesRowsFirst()) std::swap(grid.width, grid.height);
  return grid;
}

std::vector<Number> sizeNumbers(Binder& binder, PassState& pass, const Slot& slot) {
  ResourceState* owner = ownerOf(pass, slot);
  const Extent extent = extentMeasured(binder, pass, owner, slot.role);
  switch (slot.role) {
    case Role::Width: return fixedLanes(slot, {extent.width});
    case Role::Height: return fixedLanes(slot, {extent.height});
    case Role::Size: return fixedLanes(slot, {extent.width, extent.height, extent.depth});
    case Role::Count: return fixedLanes(slot, {extent.count()});
    case Role::Channels: {
      const std::size_t channels = owner != nullptr ? owner->resource.stored.lanes : 1;
      return fixedLanes(slot, {channels});
    }
    default: break;
  }
  const bool hasOwnRows = owner != nullptr && owner->form != Form::List;
  return fixedLanes(slot, {hasOwnRows ? pitchOf(binder, *pass.slotOf(*owner)) : extent.width});
}

std::vector<Number> computeNumbers(Binder& binder, PassState& pass, Slot& slot) {
  if (const auto derived = pass.derived.values.find(slot.name); derived != pass.derived.values.end()) {
    std::vector<Number> numbers;
    for (const double value : derived->second) numbers.push_back({value});
    return numbers;
  }
  const std::optional<SettingText>& said = slot.settings.value;
  switch (slot.role) {
    case Role::Control:
      if (!said) return defaultNumbers(binder, pass, slot);
      return located(said->where, [&] { return saidNumbers(binder, pass, slot); });
    case Role::Input:
    case Role::Output:
      throw Error(fmt::format("'{}' is a number, so it cannot be an {}.", slot.name, wordFor(slot.role)));
    case Role::Waveform:
    case Role::Spectrum:
    case Role::Keys:
      throw Error(fmt::format("'{}' is a number, but the role {} is for a buffer.", slot.name, wordFor(slot.role)));
    case Role::Level: return liveLanes(slot, {"sound.level"});
    case Role::Time: return liveLanes(slot, {"time"});
    case Role::Frame: return liveLanes(slot, {"frame"});
    case Role::Iteration: return liveLanes(slot, {"iteration"});
    case Role::MouseButtons: return liveLanes(slot, {"pointer.buttons"});
    case Role::Mouse:
    case Role::MouseDelta: return pointerNumbers(binder, pass, slot);
    default: return sizeNumbers(binder, pass, slot);
  }
}

const Slot* memoryNamedBy(const PassState& pass, const RoleGuess& reading) {
  if (const Slot* named = pass.findMemory([&](const Slot& slot) { return slot.guess->words == reading.owner; }))
    return named;
  // "in_width" follows the first input, whatever that is called.
  if (reading.ownerSide == OwnerSide::Unknown) return nullptr;
  const bool wantsOutput = reading.ownerSide == OwnerSide::Output;
  return pass.findMemory([&](const Slot& slot) { return !slot.table && slot.writes == wantsOutput; });
}

}  // namespace

bool areNumbers(const std::vector<std::string>& choices) {
  return std::ranges::all_of(choices, [](const std::string& choice) { return parseNumber(choice).has_value(); });
}

ResourceState* ownerOf(const PassState& pass, const Slot& slot) {
  const Slot* owner = nullptr;
  if (slot.namesOwner()) {
    owner = memoryNamedBy(pass, *slot.reading);
  } else if (slot.role == Role::Pitch) {
    owner = pass.rowsMultipliedBy(slot);
  }
  return owner != nullptr ? owner->memory : pass.lead();
}

std::size_t pitchOf(Binder& binder, const Slot& memory) {
  const Resource& resource = memory.memory->resource;
  const Extent& extent = extentOf(binder, *memory.memory);
  const std::size_t pixels = resource.transposed ? extent.height : extent.width;
  const std::optional<Stride>& row = memory.usage().rowStride;
  // In "(y * stride + x) * channels" the second argument stands for the pixel's size.
  const bool multipliesByChannels = row && row->arguments.size() == 2;
  if (memory.memory->isImage() || multipliesByChannels) return pixels;

  // In "(y * stride + x) * 4" one unit of the pitch is four elements.
  const bool indexShowsUnit =
      row && !row->unknownFactor && row->arguments.size() == 1 && row->scale > 0 && row->constant >= row->scale;
  const std::size_t unitBytes = indexShowsUnit ? row->constant / row->scale : memory.element.size;
  const bool planar = resource.layout == Layout::Planar;
  const std::size_t pixelBytes = planar ? sizeOf(resource.stored.scalar) : resource.stored.size;
  return pixels * pixelBytes / unitBytes;
}

const std::vector<Number>& numbersOf(Binder& binder, PassState& pass, Slot& slot) {
  return slot.numbers.get("The value of '" + slot.name + "'", [&] { return computeNumbers(binder, pass, slot); });
}

}  // namespace kiln::binding
