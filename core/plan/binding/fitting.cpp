#include "core/plan/binding/fitting.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/data_path.h"
#include "core/base/model/text.h"
#include "core/plan/binding/sizes.h"
#include "core/plan/binding/values.h"

namespace kiln::binding {
namespace {

bool isPictureFileInBuffer(const ResourceState& state) {
  return !state.isImage() && state.isPicture() && state.input && !state.settings.size;
}

// An argument such as `src_width` follows it.
bool hasOwnSizeArgument(const PassState& pass, const ResourceState& state) {
  return std::ranges::any_of(pass.slots,
                             [&](const Slot& slot) { return slot.namesOwner() && ownerOf(pass, slot) == &state; });
}

// The user has given some integer the file's width, perhaps for the kernel to index it with.
bool isGivenWidthOf(const PassState& pass, const ResourceState& state) {
  const auto width = static_cast<double>(state.input->shape.extent.width);
  for (const Slot& slot : pass.slots) {
    if (slot.kind != ArgumentKind::Value || !slot.settings.value || isFloat(slot.element.scalar)) continue;
    const std::vector<std::string> lanes = splitList(slot.settings.value->text);
    if (!lanes.empty() && parseNumber(lanes[0]) == width) return true;
  }
  return false;
}

bool stepsByOnePixel(const Slot& slot) {
  const std::optional<Stride>& step = slot.usage().pixelStride;
  const MemoryGuess& guess = slot.guess->memory;
  return step && !step->unknownFactor &&
         step->constant == static_cast<std::int64_t>(guess.element.size) * guess.channels;
}

// The length of a row in pixels, as the index has it. None for a buffer that is indexed by one id alone.
std::optional<Stride> rowInPixels(const Slot& slot) {
  std::optional<Stride> row = slot.usage().rowStride;
  if (!row) return row;
  const Stride& step = *slot.usage().pixelStride;
  for (const int channels : step.arguments) std::erase(row->arguments, channels);
  // In "y * pitch + 3 * x" the argument holds the channels, and the constant is only the element's size.
  const auto elementSize = static_cast<std::int64_t>(slot.guess->memory.element.size);
  row->constant /= row->constant % step.constant == 0 ? step.constant : elementSize;
  return row;
}

// Whether the kernel takes the pixels of `input` to lie as those of the pass's leading picture do.
bool isIndexedLikeLead(const PassState& pass, const Slot& input) {
  const Slot& lead = *pass.slotOf(*pass.lead());
  if (!lead.memory->isPicture() || !stepsByOnePixel(input)) return false;
  if (hasOwnSizeArgument(pass, *input.memory) || isGivenWidthOf(pass, *input.memory)) return false;
  const std::optional<Stride> row = rowInPixels(input);
  if (lead.kind == ArgumentKind::Image) {
    const Slot* width = pass.withRole(Role::Width);
    return width != nullptr && width->isFactorOf(row) && row->constant == 1;
  }
  if (!stepsByOnePixel(lead) || row != rowInPixels(lead)) return false;
  if (!row) return pass.kernel->dimensions == 1;
  // A length that is written into the code does not follow the picture, and a pitch may be each buffer's own.
  const bool lengthIsPassedIn = row->unknownFactor || !row->arguments.empty();
  return lengthIsPassedIn && input.usage().rowsFirst == lead.usage().rowsFirst;
}

bool hasPictureSize(const ResourceState& state) {
  const Settings& said = state.settings;
  return !said.size && !said.count && !said.values && !state.hasOwnFile();
}

std::size_t rowLengthOf(Binder& binder, ResourceState& state) {
  const Extent& extent = extentOf(binder, state);
  return state.resource.transposed ? extent.height : extent.width;
}

void checkInputSize(Binder& binder, PassState& pass, Slot& slot) {
  ResourceState& state = *slot.memory;
  ResourceState& lead = *pass.lead();
  const Extent& own = extentOf(binder, state);
  const Extent& range = extentOf(binder, lead);
  const Extent& file = state.input->shape.extent;
  Diagnostic diagnostic{Severity::Note, slot.argument->where, "", DiagnosticCode::SizesDisagree, slot.address};
  if (state.scalesToFit && own != file) {
    diagnostic.message = fmt::format("'{}' is scaled from {} to {}, the only size that '{}' is told.", slot.name,
                                     describe(file), describe(own), pass.name());
    binder.problems.add(diagnostic);
  }
  const bool isResized = state.derived && state.derived->extent;
  if (own == range || hasOwnSizeArgument(pass, state) || pass.derived.inputsAreJudged || isResized) return;

  diagnostic.message = fmt::format(
      "'{0}' is {1}, but '{2}' runs at {3} and no argument tells it so. To scale the input, set {0}.size=width,height.",
      slot.name, describe(own), pass.name(), describe(range));
  const std::optional<Stride>& row = slot.usage().rowStride;
  const bool isSurelyAskew = row && !row->unknownFactor && isIndexedLikeLead(pass, slot) &&
                             rowLengthOf(binder, state) != rowLengthOf(binder, lead);
  diagnostic.severity = isSurelyAskew ? Severity::Error : Severity::Warning;
  if (isSurelyAskew) return binder.problems.refuse(slot, diagnostic);
  binder.problems.add(diagnostic);
  // So that reading as far as the range reaches does not crash.
  const std::size_t reach = range.count() * state.resource.stored.size;
  if (reach > state.resource.byteCount()) state.resource.slack += reach - state.resource.byteCount();
}

}  // namespace

bool mustScaleToFit(const ResourceState& state) {
  const auto isBesideDerivedSize = [](const Use& use) {
    return use.pass->derived.inputsAreJudged && use.pass->lead()->derived;
  };
  if (state.derived || std::ranges::any_of(state.uses, isBesideDerivedSize)) return false;
  if (!isPictureFileInBuffer(state) || !state.hasOwnFile() || state.resource.written) return false;
  // An array's numbers need not be a picture's, so they are never blended unasked.
  if (holdsNumbers(state.settings.file->text) || state.input->shape.extent.depth > 1) return false;
  bool needed = false;
  for (const auto& [pass, slot] : state.uses) {
    if (!pass->enabled) continue;
    if (slot->table || !hasPictureSize(*pass->lead()) || !isIndexedLikeLead(*pass, *slot)) return false;
    needed = true;
  }
  return needed;
}

void checkInputSizes(Binder& binder, PassState& pass) {
  for (Slot* slot : pass.memorySlots) {
    const bool isInput = !slot->table && !slot->writes && isPictureFileInBuffer(*slot->memory);
    if (isInput && pass.lead()->isPicture()) checkInputSize(binder, pass, *slot);
  }
}

}  // namespace kiln::binding
