#include "core/plan/binding/sizes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/model/data_path.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/plan/binding/expressions.h"

namespace kiln::binding {
namespace {

constexpr Extent kDefaultSize{960, 540};
constexpr Extent kDefaultSquare{512, 512};
constexpr std::size_t kDefaultDepth = 8;

bool isLayered(Storage storage) { return storage == Storage::Image3d || storage == Storage::Image2dArray; }

Extent fittedTo(Storage storage, Extent extent) {
  if (storage == Storage::Image1d || storage == Storage::Image1dBuffer) return {extent.width};
  if (storage == Storage::Image2d || storage == Storage::Image1dArray) return {extent.width, extent.height};
  return extent;
}

// Enough elements to hold `numbers`.
Extent listOfNumbers(const ResourceState& state, std::size_t numbers) {
  const std::size_t components = componentsOf(state.resource.shape.element).size();
  return {(numbers + components - 1) / components};
}

Extent saidExtent(Binder& binder, const ResourceState& state) {
  const Settings& said = state.settings;
  if (said.count) return {sizeIn(binder, state.home(), *said.count, state.name() + ".count")};
  const RangeText sides = splitRange(said.size->text);
  if (sides.size() > 3)
    throw Error(state.name() + ".size takes a width, a height and at most a depth.", said.size->where);
  std::array<std::size_t, 3> size{1, 1, 1};
  for (std::size_t i = 0; i < sides.size(); ++i)
    size.at(i) = sizeIn(binder, state.home(), {sides[i], said.size->where}, state.name() + ".size");
  const Extent extent{size[0], size[1], size[2]};
  return state.form == Form::List ? Extent{extent.count()} : extent;
}

Extent fileExtent(const ResourceState& state) {
  const ArrayShape& file = state.input->shape;
  const Storage storage = state.resource.storage;
  // Structs are counted as they are, since a host may spell their padding out as fields.
  if (file.element.isStruct() && state.resource.stored.isStruct()) return file.extent;
  if (state.form == Form::List) return listOfNumbers(state, file.extent.count() * componentsOf(file.element).size());
  // A volume whose rows are short reads as a picture of few channels.
  const bool readAsPicture = file.extent.depth == 1 && file.element.lanes > 1;
  if (isLayered(storage) && readAsPicture && holdsNumbers(state.settings.file->text))
    return {static_cast<std::size_t>(file.element.lanes), file.extent.width, file.extent.height};
  return fittedTo(storage, file.extent);
}

// Spare rows at the bottom do no harm, and the kernel may be meant to read them.
Extent extentToFit(const Extent& own, const Extent& picture) {
  const bool hasOnlySpareRows = own.width == picture.width && own.height >= picture.height;
  return hasOnlySpareRows || picture.depth > 1 ? own : picture;
}

Extent unsizedExtent(Binder& binder, const ResourceState& state) {
  if (state.countOf != nullptr) return extentOf(binder, *state.countOf);
  if (state.form == Form::List) {
    const bool awaitsValues = state.table && !state.settings.fill;
    return {awaitsValues ? 1 : pictureSize(binder).count()};
  }
  const Storage storage = state.resource.storage;
  Extent extent = pictureSize(binder);
  if (isLayered(storage) && !binder.preset.size && extent == kDefaultSize) extent.depth = kDefaultDepth;
  if (storage == Storage::Buffer && state.home().kernel->dimensions == 2) extent.depth = 1;
  return fittedTo(storage, extent);
}

// Someone who sets both a kernel's width and its height means the picture's.
std::optional<Extent> sizeFromArguments(const Binder& binder) {
  Extent size{0, 0};
  for (const PassState& pass : binder.passes) {
    for (const Slot& slot : pass.slots) {
      if (slot.kind != ArgumentKind::Value || !slot.settings.value || isFloat(slot.element.scalar)) continue;
      const RoleGuess* named = slot.number->roleBeside({});
      const double value = parseNumber(slot.settings.value->text).value_or(0);
      const bool couldBeSide = value >= 1 && value <= limits::kPictureSide;
      if (named == nullptr || named->isLetter || !couldBeSide) continue;
      if (named->role == Role::Width) size.width = static_cast<std::size_t>(value);
      if (named->role == Role::Height) size.height = static_cast<std::size_t>(value);
    }
  }
  return size.count() > 0 ? std::optional(size) : std::nullopt;
}

enum class InputSource { User, BuiltIn };

std::optional<Extent> sizeFromInputs(Binder& binder, InputSource source) {
  for (ResourceState& state : binder.resources) {
    const Settings& said = state.settings;
    const bool isBuiltIn = said.file && said.file->text.starts_with(kBuiltInPrefix);
    const bool isInputPicture = state.isPicture() && !state.table && said.hasContents();
    if (!isInputPicture || isBuiltIn != (source == InputSource::BuiltIn)) continue;
    // A size with names in it may well be said in terms of the picture's.
    const bool sizeIsLiteral = said.size && said.size->text.find_first_not_of("0123456789x, ") == std::string::npos;
    if (sizeIsLiteral) return extentOf(binder, state);
    const Storage storage = state.resource.storage;
    const bool hasRows = storage == Storage::Buffer || storage == Storage::Image2d || isLayered(storage);
    if (!state.input || !hasRows) continue;
    if (state.derived && state.derived->extent) return extentOf(binder, state);
    const bool followsPicture = isBuiltIn || said.size || state.scalesToFit;
    return followsPicture ? state.input->shape.extent : extentOf(binder, state);
  }
  return std::nullopt;
}

// An image of one row, or one that is given as numbers.
std::optional<Extent> sizeFromOtherImages(Binder& binder) {
  for (ResourceState& state : binder.resources) {
    const Settings& said = state.settings;
    const bool hasOwnSize = state.input ? state.hasOwnFile() : said.values || said.count;
    if (state.isImage() && hasOwnSize && !said.size && state.feed == Feed::None) return extentOf(binder, state);
  }
  return std::nullopt;
}

// A lone 2-D kernel whose only size is one "n" or "size" fills a square.
bool drawsASquare(const Binder& binder) {
  const PassState& pass = binder.passes.front();
  if (binder.passes.size() > 1 || pass.kernel == nullptr || pass.kernel->dimensions != 2) return false;
  if (pass.withRole(Role::Width) != nullptr || pass.withRole(Role::Height) != nullptr) return false;
  constexpr unsigned kBothIds = 0b11;
  bool hasOneSide = false;
  for (const Slot& slot : pass.slots) {
    if (slot.kind != ArgumentKind::Value || isFloat(slot.element.scalar) || slot.element.lanes > 1) continue;
    const unsigned bounded = slot.usage().comparedWithIds;
    const bool isSide = bounded == kBothIds || (bounded == 0 && pass.rowsMultipliedBy(slot) != nullptr);
    if (bounded != 0 && !isSide) return false;
    hasOneSide |= isSide && slot.number->plainRole() == Role::Count;
  }
  return hasOneSide;
}

// The byte at which a table holds the picture's width or height: by a field's name, or else by its own.
std::optional<std::size_t> placeOfSide(const Slot& table, Role side) {
  const std::vector<Field>& fields = table.element.fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (table.guess->numbers.at(i).plainRole() == side) return fields[i].offset;
  }
  if (table.element.isStruct() || !table.guess->memory.namedAsSize) return std::nullopt;
  return side == Role::Width ? 0 : sizeOf(table.element.scalar);
}

std::optional<std::size_t> sideInTable(const Slot& table, Role side) {
  const std::optional<std::size_t> place = placeOfSide(table, side);
  const double number = place ? numberInFile(table, *place).value_or(0) : 0;
  const bool isSide = number > 1 && number <= limits::kPictureSide && std::fmod(number, 1) == 0;
  return isSide ? std::optional(static_cast<std::size_t>(number)) : std::nullopt;
}

}  // namespace

std::optional<double> numberInFile(const Slot& buffer, std::size_t byte) {
  const std::optional<InputInfo>& input = buffer.memory->input;
  if (!input || input->shape.element.isStruct() != buffer.element.isStruct()) return std::nullopt;
  std::size_t place = byte / sizeOf(buffer.element.scalar);
  if (buffer.element.isStruct()) {
    const std::vector<Field> components = componentsOf(buffer.element);
    if (components.size() != componentsOf(input->shape.element).size()) return std::nullopt;
    const auto component = std::ranges::find(components, byte, &Field::offset);
    place = component - components.begin();
  }
  return place < input->firstNumbers.size() ? std::optional(input->firstNumbers[place]) : std::nullopt;
}

std::optional<Extent> sizeInAList(const PassState& pass) {
  for (const Slot* slot : pass.memorySlots) {
    if (!slot->table || slot->kind != ArgumentKind::Buffer) continue;
    const std::optional<std::size_t> width = sideInTable(*slot, Role::Width);
    const std::optional<std::size_t> height = sideInTable(*slot, Role::Height);
    if (width && height) return Extent{*width, *height};
  }
  return std::nullopt;
}

std::optional<Extent> sidesOfStructs(const PassState& pass, std::size_t count) {
  for (const Slot* slot : pass.memorySlots) {
    const std::optional<InputInfo>& file = slot->memory->input;
    if (!file || !file->shape.element.isStruct() || file->axes.size() != 2) continue;
    const Extent sides{file->axes[1], file->axes[0]};
    if (sides.count() == count) return sides;
  }
  return std::nullopt;
}

const Extent& pictureSize(Binder& binder) {
  return binder.size.get("The picture's size", [&] {
    if (binder.preset.size) return *binder.preset.size;
    if (const auto size = sizeFromInputs(binder, InputSource::User)) return *size;
    if (const auto size = sizeFromArguments(binder)) return *size;
    if (const auto size = sizeInAList(binder.passes.front())) return *size;
    if (const auto size = sizeFromInputs(binder, InputSource::BuiltIn)) return *size;
    return sizeFromOtherImages(binder).value_or(drawsASquare(binder) ? kDefaultSquare : kDefaultSize);
  });
}

const Extent& extentOf(Binder& binder, ResourceState& state) {
  return state.extent.get("The size of '" + state.name() + "'", [&] {
    const Settings& said = state.settings;
    if (state.twinOf != nullptr) return extentOf(binder, *state.twinOf);
    if (state.derived && state.derived->extent) return *state.derived->extent;
    if (said.size || said.count) return fittedTo(state.resource.storage, saidExtent(binder, state));
    if (said.values) return listOfNumbers(state, splitList(said.values->text).size());
    if (state.scalesToFit) return extentToFit(fileExtent(state), pictureSize(binder));
    return state.hasOwnFile() ? fileExtent(state) : unsizedExtent(binder, state);
  });
}

}  // namespace kiln::binding
