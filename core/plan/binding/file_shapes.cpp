#include "core/plan/binding/file_shapes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/data_path.h"

namespace kiln::binding {
namespace {

// A bare archive gives each argument the array of its own name.
void chooseMember(Binder& binder, ResourceState& state) {
  std::string& path = state.settings.file->text;
  const std::vector<std::string> members = state.input->members;
  if (members.empty()) return;
  const std::string& name = std::ranges::count(members, state.name()) > 0 ? state.name() : state.firstSlot().name;
  path += ":" + (members.size() == 1 ? members[0] : name);
  state.input = binder.inputs(path);
}

// The bytes go to the device as they are, so they have the type that the kernel touches them as.
void takeAsBytes(ResourceState& state) {
  const Slot& slot = state.firstSlot();
  const Element element =
      state.isImage() ? state.settings.format.value_or(Element::vector(Scalar::Float, 4)) : slot.guess->memory.element;
  const std::size_t bytes = state.input->shape.byteCount();
  if (bytes % element.size != 0) {
    throw Error(fmt::format("{} holds {} bytes, but an element of '{}' takes {}: {} are left over.",
                            state.settings.file->text, bytes, slot.name, element.size, bytes % element.size));
  }
  if (state.isImage() && !state.settings.size)
    throw Error(fmt::format("{0} does not say how wide the image is. Set {1}.size, and {1}.format unless it is float4.",
                            state.settings.file->text, slot.name));
  const Element tight = element.isStruct() ? element : Element::tight(element.scalar, element.lanes);
  state.input = {.shape = {tight, {bytes / element.size}, false}, .stamp = state.input->stamp};
  state.takesBytes = true;
}

// Each row is one element with its padding spelt out, as a host gives four numbers for a float3.
bool holdsPaddedRows(const InputInfo& file, const Element& element) {
  const Scalar scalar = file.shape.element.scalar;
  const std::vector<Field> components = componentsOf(element);
  const bool isOfThatType = std::ranges::count(components, scalar, &Field::scalar) == std::ssize(components);
  const bool hasRows = file.axes.size() == 2 || (file.axes.size() > 2 && element.isStruct());
  return !file.shape.element.isStruct() && isOfThatType && hasRows && file.axes.back() > components.size() &&
         file.axes.back() * sizeOf(scalar) == element.size;
}

// Numbers are dealt out to the fields in turn, which is seldom meant if the structs then straddle the rows.
void warnOfStraddlingStructs(Binder& binder, const ResourceState& state) {
  const InputInfo& file = *state.input;
  if (!state.resource.stored.isStruct() || file.shape.element.isStruct() || file.axes.size() < 2) return;
  const std::size_t inRow = file.axes.back();
  const std::size_t inStruct = componentsOf(state.resource.stored).size();
  if (inRow % inStruct == 0 || inStruct % inRow == 0) return;
  const Slot& slot = state.firstSlot();
  binder.problems.add({Severity::Warning, slot.argument->where,
                       fmt::format("A row of {} holds {} numbers, but a struct of '{}' takes {}, so the structs run on "
                                   "from one row into the next. Check the array's shape.",
                                   state.settings.file->text, inRow, slot.name, inStruct),
                       DiagnosticCode::DoubtfulGuess, slot.address});
}

}  // namespace

void takeFile(Binder& binder, ResourceState& state) {
  state.input = binder.inputs(state.settings.file->text);
  chooseMember(binder, state);
  const Slot& slot = state.firstSlot();
  const DataKind kind = dataKindOf(state.settings.file->text);
  const InputInfo& file = *state.input;
  const bool isOfNumpy = kind == DataKind::Array || kind == DataKind::Archive;
  const bool holdsBytes = isOfNumpy && !file.shape.element.isStruct() && file.shape.element.scalar == Scalar::UChar;
  const bool holdsStructsAsBytes = holdsBytes && slot.element.isStruct() && !slot.guess->memory.isPixelStruct;
  const bool isPadded = !state.isImage() && !slot.guess->memory.isPixelStruct && holdsPaddedRows(file, slot.element);
  if (kind == DataKind::Raw || holdsStructsAsBytes || isPadded) return takeAsBytes(state);
  // Their fourth number is 1.
  if (kind == DataKind::Vertices && !slot.element.isStruct() && slot.element.lanes == 4)
    state.input->shape.element = Element::tight(Scalar::Float, 4);
}

void checkFileFits(Binder& binder, const ResourceState& state) {
  if (!state.hasOwnFile() || !holdsNumbers(state.settings.file->text) || state.takesBytes) return;
  warnOfStraddlingStructs(binder, state);
  const std::string& path = state.settings.file->text;
  const ArrayShape& file = state.input->shape;
  const ArrayShape& shape = state.resource.shape;
  if (!isMatrix(path, file) || !shape.picture) return;
  const auto numbersIn = [](const ArrayShape& array) { return array.extent.count() * array.element.lanes; };
  if (shape.extent.count() != file.extent.count() && numbersIn(shape) != numbersIn(file)) {
    throw Error(fmt::format("{} holds {} numbers, {}, but '{}' takes {}, {}. A matrix is never rescaled.", path,
                            numbersIn(file), describe(file.extent), state.name(), numbersIn(shape),
                            describe(shape.extent)));
  }
  if (numbersIn(shape) == numbersIn(file) || state.isImage() || state.settings.layout) return;
  const Slot& slot = state.firstSlot();
  binder.problems.add({Severity::Warning, slot.argument->where,
                       fmt::format("Each number of {0} fills a whole pixel of '{1}', as gray would. If they are to be "
                                   "taken as they come, set {1}.layout to gray.",
                                   path, slot.name),
                       DiagnosticCode::DoubtfulGuess, slot.address});
}

}  // namespace kiln::binding
