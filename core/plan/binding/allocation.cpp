#include "core/plan/binding/allocation.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/fingerprint.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/plan/binding/expressions.h"
#include "core/plan/binding/file_shapes.h"
#include "core/plan/binding/sizes.h"

namespace kiln::binding {
namespace {

void checkFits(const ResourceState& state, const DeviceInfo& device) {
  const Resource& resource = state.resource;
  const Extent& extent = resource.shape.extent;
  const std::string size = resource.shape.picture ? describe(extent) : std::to_string(extent.width) + " elements";
  const std::string what = fmt::format("'{}', at {},", resource.name, size);
  // In doubles, since the product may pass 64 bits.
  const double count =
      static_cast<double>(extent.width) * static_cast<double>(extent.height) * static_cast<double>(extent.depth);
  const bool isOneRow = extent.height == 1 && !state.isImage();
  const bool sideTooLong = !isOneRow && std::max(extent.width, extent.height) > limits::kPictureSide;
  if (resource.shape.picture && (count > limits::kPicturePixels || sideTooLong)) {
    throw Error(fmt::format("{} is past the limit of {} pixels, or {} on a side.", what, limits::kPicturePixels,
                            limits::kPictureSide));
  }
  const std::size_t most = std::min(device.maxAllocationBytes, limits::kPlanBytes);
  if (count * static_cast<double>(resource.stored.size) > static_cast<double>(most)) {
    throw Error(fmt::format("{} needs {}, but at most {} can be had in one piece on {}.", what,
                            formatBytes(resource.byteCount()), formatBytes(most), device.name));
  }
  if (!state.isImage() || resource.storage == Storage::Image1dBuffer) return;
  const bool isVolume = resource.storage == Storage::Image3d;
  const Extent& largest = isVolume ? device.maxImage3d : device.maxImage2d;
  if (extent.width > largest.width || extent.height > largest.height || (isVolume && extent.depth > largest.depth))
    throw Error(fmt::format("{} is larger than the largest image on {}, {}.", what, device.name, describe(largest)));
}

void addValues(Binder& binder, const ResourceState& state, Contents& contents) {
  const SettingText& said = *state.settings.values;
  const Resource& resource = state.resource;
  contents.values = splitList(said.text);
  const std::size_t elements = resource.shape.extent.count();
  const std::size_t wanted = elements * componentsOf(resource.shape.element).size();
  if (contents.values.size() != wanted && contents.values.size() != 1) {
    throw Error(fmt::format("{}.values has {} numbers, but {} elements of {} take {}.", resource.name,
                            contents.values.size(), elements, nameOf(resource.stored), wanted),
                said.where);
  }
  for (const std::string& value : contents.values) {
    if (parseNumber(value)) continue;
    binder.checkStop();
    contents.constants.merge(constantsOf(binder, state.home(), {value, said.where}, {}));
  }
}

Contents contentsOf(Binder& binder, const ResourceState& state) {
  const Settings& said = state.settings;
  Contents contents{.feed = state.feed};
  if (said.fill) {
    contents.fill = said.fill->text;
    contents.constants = constantsOf(binder, state.home(), *said.fill, {"i", "x", "y", "z", "c"});
  } else if (said.file) {
    contents.file = said.file->text;
    contents.plane = state.plane;
    contents.asBytes = state.takesBytes;
    contents.moving = state.input && state.input->moving;
  }
  if (said.values) addValues(binder, state, contents);
  return contents;
}

// Room after a buffer, so that a kernel that overruns it by a few rows is reported and harms nothing.
std::size_t slackAfter(const Resource& resource, const DeviceInfo& device) {
  constexpr std::size_t kLeast = 64 << 10;
  constexpr std::size_t kMost = 1 << 20;
  constexpr std::size_t kRows = 16;
  const std::size_t wanted = std::clamp(kRows * resource.shape.extent.width * resource.stored.size, kLeast, kMost);
  return std::min(wanted, device.maxAllocationBytes - resource.byteCount());
}

std::uint64_t fingerprintOf(const ResourceState& state) {
  const Resource& resource = state.resource;
  const Contents& contents = resource.contents;
  const std::string description =
      fmt::format("{} {} {} {} {} {} {} {} {} {}", resource.name, describe(resource.shape.extent),
                  nameOf(resource.stored), resource.stored.size, static_cast<int>(resource.storage),
                  wordFor(resource.layout), static_cast<int>(resource.shape.packing), resource.transposed,
                  resource.normalized, state.input ? state.input->stamp : 0);
  std::uint64_t hash = mixed(0, description);
  for (const std::string& text : {contents.file, contents.fill, joined(contents.values, ",")}) hash = mixed(hash, text);
  if (contents.feed != Feed::None) hash = mixed(hash, wordFor(state.firstSlot().role));
  if (contents.plane) hash = mixed(hash, std::to_string(*contents.plane));
  for (const auto& [name, value] : contents.constants) hash = mixed(hash, formatNumber(value));
  return hash;
}

}  // namespace

void completeResource(Binder& binder, ResourceState& state) {
  Resource& resource = state.resource;
  const DeviceInfo& device = binder.device;
  resource.shape.extent = extentOf(binder, state);
  checkFits(state, device);
  checkFileFits(binder, state);
  resource.keep = state.settings.keep.value_or(state.fedBack);
  resource.contents = contentsOf(binder, state);

  const bool isConstant =
      std::ranges::any_of(state.uses, [](const Use& use) { return use.slot->argument->constantSpace; });
  if (isConstant && resource.byteCount() > device.constantBytes) {
    const std::string text = fmt::format("'{}' takes {}, more than the device's {} of constant memory.", resource.name,
                                         formatBytes(resource.byteCount()), formatBytes(device.constantBytes));
    binder.problems.add({Severity::Warning, state.firstSlot().argument->where, text});
  }
  if (!state.isImage() && !isConstant) resource.slack = slackAfter(resource, device);
  resource.fingerprint = fingerprintOf(state);
}

}  // namespace kiln::binding
