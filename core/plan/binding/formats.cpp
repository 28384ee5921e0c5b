#include "core/plan/binding/formats.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/data_path.h"
#include "core/plan/binding/values.h"

namespace kiln::binding {
namespace {

std::string describeUse(const Use& use) {
  return fmt::format("'{}' of '{}' ({})", use.slot->name, use.pass->name(), use.slot->type);
}

Error clash(const ResourceState& state, const Use& a, const Use& b, const std::string& cause) {
  const std::optional<SettingText>& wire = b.slot->settings.value;
  return Error(fmt::format("'{}' cannot be both {} and {}: {}.", state.name(), describeUse(a), describeUse(b), cause),
               wire ? wire->where : Location{});
}

// Float, Int or UInt, on which every built-in that touches the image must agree.
std::optional<Scalar> agreedAccess(const ResourceState& state) {
  const Use* typed = nullptr;
  std::optional<Scalar> agreed;
  for (const Use& use : state.uses) {
    const std::optional<Scalar> access = use.slot->guess->memory.imageAccess;
    if (!access) continue;
    if (typed != nullptr && access != agreed)
      throw clash(state, *typed, use, "their built-ins disagree on float, int or uint pixels");
    typed = &use;
    agreed = access;
  }
  return agreed;
}

// An input keeps its file's 8 or 16 bits.
Element usualImageFormat(const ResourceState& state, Scalar access) {
  if (state.resource.written) return Element::vector(access == Scalar::UInt ? Scalar::UChar : access, 4);
  const Scalar file = state.input ? state.input->shape.element.scalar : Scalar::Float;
  const bool keepsLevels = (file == Scalar::UChar || file == Scalar::UShort) && access != Scalar::Int;
  return Element::vector(keepsLevels ? file : access, 4);
}

// The float built-ins also take normalised integers, of which there are none of 32 bits.
bool canBeTouchedAs(Scalar access, Scalar stored) {
  if (access == Scalar::Float) return isFloat(stored) || sizeOf(stored) < 4;
  return !isFloat(stored) && isUnsigned(stored) == isUnsigned(access);
}

void chooseImageFormat(const DeviceInfo& device, ResourceState& state) {
  if (!device.images)
    throw Error(fmt::format("'{}' is an image, and {} has no image support.", state.name(), device.name));
  const std::optional<Scalar> known = agreedAccess(state);
  const Scalar access = known.value_or(Scalar::Float);
  Element format = state.settings.format.value_or(usualImageFormat(state, access));
  const bool fits = canBeTouchedAs(access, format.scalar);
  if (known && !fits) {
    throw Error(fmt::format("The format {} does not suit '{}', which the kernel touches as {}4.", nameOf(format),
                            state.name(), nameOf(access)));
  }
  // No driver has three-channel images, and PoCL and Mesa none of two: these take the room of four.
  if (format.lanes == 2) format.size *= 2;
  state.resource.stored = format;
  state.resource.normalized = fits && access == Scalar::Float && !isFloat(format.scalar);
}

int channelsOf(Layout layout) {
  switch (layout) {
    case Layout::Gray: return 1;
    case Layout::Rgb:
    case Layout::Bgr:
    case Layout::Planar: return 3;
    default: return 4;
  }
}

// The argument that stands for the channels in an index such as "i * channels + c".
Slot* channelFactorOf(const Use& use) {
  const std::optional<Stride>& stride = use.slot->usage().pixelStride;
  if (!stride || stride->unknownFactor || stride->arguments.empty()) return nullptr;
  for (Slot& slot : use.pass->slots) {
    if (slot.kind != ArgumentKind::Value || std::ranges::count(stride->arguments, slot.index) == 0) continue;
    const Role role = slot.role == Role::Control ? slot.number->plainRole() : slot.role;
    if (role == Role::Channels) return &slot;
  }
  return nullptr;
}

// What a `channels` argument that nobody has set comes to: a layout that was said, else the first file's.
int channelsOfPass(const PassState& pass) {
  const auto hasLayout = [](const Slot& slot) { return !slot.table && slot.memory->settings.layout; };
  if (const Slot* slot = pass.findMemory(hasLayout)) return channelsOf(*slot->memory->settings.layout);
  const auto hasFile = [](const Slot& slot) { return !slot.table && slot.memory->input; };
  if (const Slot* slot = pass.findMemory(hasFile)) return slot->memory->input->shape.element.lanes;
  return 4;
}

// The channels that a scalar buffer's index shows: "* 3", "* 4" or "* channels".
int channelsShown(Binder& binder, const Use& use) {
  const std::optional<DerivedMemory>& derived = use.slot->memory->derived;
  if (derived && derived->channels > 0) return derived->channels;
  Slot* factor = channelFactorOf(use);
  if (factor == nullptr) return use.slot->guess->memory.channels;
  if (factor->role == Role::Channels) return channelsOfPass(*use.pass);
  if (!factor->settings.value) return 1;
  constexpr int kMostLanes = 16;
  const double said = numbersOf(binder, *use.pass, *factor)[0].value;
  return said >= 1 && said <= kMostLanes ? static_cast<int>(said) : 1;
}

// Elements of 8 or 16 lanes hold several pixels, and only the user knows of what kind. One answer serves the pass.
std::optional<Layout> saidLayout(Binder& binder, const ResourceState& state) {
  const auto [pass, slot] = state.uses.front();
  const Element& element = slot->guess->memory.element;
  if (state.derived && state.derived->planar) return Layout::Planar;
  if (state.settings.layout || !state.isPicture() || element.lanes <= 4) return state.settings.layout;
  const Slot* alike = pass->findMemory(
      [&](const Slot& other) { return other.guess->memory.element == element && other.memory->settings.layout; });
  if (alike != nullptr) return alike->memory->settings.layout;
  if (state.input && state.input->shape.element.lanes != element.lanes) {
    binder.problems.ask(
        *slot, "layout",
        fmt::format("An element of '{0}' holds {1} numbers, so several pixels. Set {0}.layout to gray or rgba.",
                    slot->name, element.lanes));
  }
  return std::nullopt;
}

// For a buffer of 32-bit integers, one to a pixel. Returns whether each holds a whole colour.
bool choosePacking(ResourceState& state, const Use& use, std::optional<Layout> said) {
  const bool shifted = use.slot->usage().packed;
  const int channels = said ? channelsOf(*said) : 3;
  const bool packed = channels == 4 || (channels == 3 && shifted);
  if (!packed) return false;
  const bool blueHigh = said ? said == Layout::Rgba || said == Layout::Rgb : use.pass->kernel->blueHigh;
  state.resource.shape.packing = blueHigh ? Packing::Rgba : Packing::Bgra;
  use.slot->reason += blueHigh ? "; packed colour, 0xAABBGGRR" : "; packed colour, 0xAARRGGBB";
  return true;
}

// A photograph's channels have names. An array's have none, and its host may have had them in the struct's own order.
void warnOfReorderedNumbers(Binder& binder, const ResourceState& state, const Slot& slot) {
  if (state.resource.layout == Layout::Rgba || !state.hasOwnFile() || !holdsNumbers(state.settings.file->text)) return;
  const std::string text = fmt::format(
      "Kiln takes the numbers of {0} for red, green and blue, and reorders them for the fields of '{1}'. If they are "
      "in that order already, set {1}.layout=rgba.",
      state.settings.file->text, slot.name);
  binder.problems.add({Severity::Warning, slot.argument->where, text, DiagnosticCode::DoubtfulGuess});
}

// One pixel of a picture in a buffer, as `use` sees it.
Element choosePixel(Binder& binder, ResourceState& state, const Use& use, std::optional<Layout> said) {
  const MemoryGuess& guess = use.slot->guess->memory;
  const Element& element = guess.element;
  if (element.isStruct()) {
    state.resource.layout = guess.structLayout;
    if (!said) warnOfReorderedNumbers(binder, state, *use.slot);
    return {element.fields[0].scalar, static_cast<int>(element.fields.size()), element.size};
  }
  const int shown = element.lanes == 1 ? channelsShown(binder, use) : element.lanes;
  const bool isWord = element.scalar == Scalar::Int || element.scalar == Scalar::UInt;
  if (isWord && shown == 1 && choosePacking(state, use, said)) return element;

  // There are three planes unless the index shows how many.
  const bool planar = said == Layout::Planar;
  const bool layoutDecides = said && (!planar || shown == 1);
  const int channels = layoutDecides ? channelsOf(*said) : shown;
  const bool vectorIsPixel = element.lanes > 1 && element.lanes <= 4 && channels != 1 && !planar;
  if (vectorIsPixel) return element;
  if (!said && shown > 1 && shown <= 4) use.slot->reason += fmt::format("; its index shows {} channels", shown);
  return Element::tight(element.scalar, channels);
}

// Signs may differ. In a list, so may the lanes: one pass may read four numbers at a time.
bool canShareMemory(const Element& a, const Element& b, Form form) {
  const bool sameScalar = isFloat(a.scalar) == isFloat(b.scalar) && sizeOf(a.scalar) == sizeOf(b.scalar);
  const bool plainList = form == Form::List && !a.isStruct() && !b.isStruct();
  return sameScalar && (a.size == b.size || plainList);
}

// Whether the rows of a buffer that dimension 0 strides over are as long as the picture is high.
bool isColumnMajor(const PassState& pass, const Slot& slot) {
  const Usage& usage = slot.usage();
  if (!usage.rowsFirst || !usage.rowStride) return false;
  // In `(x * ny + y) * nz + z`, `x` picks a volume's slice, and no column of one.
  const bool isVolume = slot.memory->input && slot.memory->input->shape.extent.depth > 1;
  if (isVolume && usage.pixelStride && !usage.pixelStride->arguments.empty()) return false;
  return std::ranges::any_of(usage.rowStride->arguments, [&](int index) {
    const Slot* factor = pass.findArgument(index);
    return factor != nullptr && factor->role == Role::Height;
  });
}

// A kernel with only some buffers in columns is meant to transpose, which Kiln must not undo.
bool isStoredByColumns(const Use& use) {
  const auto isInRows = [&](const Slot& slot) { return !slot.table && !isColumnMajor(*use.pass, slot); };
  return isColumnMajor(*use.pass, *use.slot) && use.pass->findMemory(isInRows) == nullptr;
}

void chooseBufferFormat(Binder& binder, ResourceState& state) {
  Resource& resource = state.resource;
  const std::optional<Layout> said = saidLayout(binder, state);
  const Use* widest = nullptr;
  for (const Use& use : state.uses) {
    const Element element = state.isPicture() ? choosePixel(binder, state, use, said) : use.slot->guess->memory.element;
    if (widest != nullptr && !canShareMemory(resource.stored, element, state.form)) {
      throw clash(state, *widest, use,
                  fmt::format("one holds {} and the other {}", nameOf(resource.stored), nameOf(element)));
    }
    if (widest == nullptr || element.size > resource.stored.size) {
      resource.stored = element;
      widest = &use;
    }
  }
  if (!state.isPicture()) return;
  resource.layout = said.value_or(resource.layout);
  const bool hasDerivedRows = state.derived && state.derived->extent;
  resource.transposed = state.settings.transposed.value_or(!hasDerivedRows && isStoredByColumns(*widest));
}

}  // namespace

void chooseFormat(Binder& binder, ResourceState& state) {
  Resource& resource = state.resource;
  for (const Use& use : state.uses) {
    if (use.slot->argument->storage != resource.storage)
      throw clash(state, state.uses.front(), use, "they are different kinds of memory");
  }
  if (state.isImage()) {
    chooseImageFormat(binder.device, state);
  } else {
    chooseBufferFormat(binder, state);
  }
  const Element& stored = resource.stored;
  resource.shape.picture = state.isPicture();
  resource.shape.element = stored.isStruct() ? stored : Element::tight(stored.scalar, stored.lanes);
}

}  // namespace kiln::binding
