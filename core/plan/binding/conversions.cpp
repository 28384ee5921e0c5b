#include "core/plan/binding/conversions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace kiln::binding {
namespace {

void checkConvertible(const Binder& binder, const ResourceState& first) {
  const Resource& buffer = (first.isImage() ? *first.twin : first).resource;
  const auto refusal = [&](const char* cause) {
    return Error(fmt::format("'{}' is used both as a buffer and as an image, but {}.", first.name(), cause));
  };
  if (binder.script != nullptr) throw refusal("under a script Kiln does not convert it. Copy it in a pass");
  if (!buffer.shape.picture || buffer.stored.isStruct() || buffer.stored.lanes > 4)
    throw refusal("the buffer is a list and no picture. Give it a size in place of a count");
}

Step addConversion(const Binder& binder, const ResourceState& from, const ResourceState& to, Plan& plan) {
  const ResourceState& first = from.twinOf != nullptr ? to : from;
  checkConvertible(binder, first);
  plan.launches.push_back({.name = first.name() + (to.isImage() ? " to an image" : " to a buffer"),
                           .arguments = {MemoryArgument{from.index}, MemoryArgument{to.index, true}}});
  return {.launch = static_cast<int>(plan.launches.size()) - 1};
}

}  // namespace

bool needsConversion(const ResourceState& state, const Slot& slot) {
  const std::set kinds{state.resource.storage, slot.argument->storage};
  return kinds == std::set{Storage::Buffer, Storage::Image2d};
}

std::string twinNameOf(const ResourceState& state) {
  return state.name() + (state.isImage() ? " as a buffer" : " as an image");
}

ResourceState& joinAsTwins(ResourceState& first, ResourceState& twin) {
  first.twin = &twin;
  twin.twinOf = &first;
  twin.named = true;
  twin.resource.written = true;
  return twin;
}

std::vector<Step> addConversionsAfter(const Binder& binder, const PassState& pass, Plan& plan) {
  std::vector<Step> steps;
  for (const Slot* slot : pass.memorySlots) {
    const ResourceState& written = *slot->memory;
    const ResourceState* other = written.twin != nullptr ? written.twin : written.twinOf;
    if (slot->writes && other != nullptr) steps.push_back(addConversion(binder, written, *other, plan));
  }
  return steps;
}

std::vector<Step> addOpeningConversions(const Binder& binder, Plan& plan) {
  std::vector<Step> steps;
  for (const ResourceState& first : binder.resources) {
    if (first.twin == nullptr) continue;
    const PassState* user = first.twin->uses.front().pass;
    const auto writesItBefore = [&](const Use& use) {
      const auto isEither = [&](const PassState& pass) { return &pass == use.pass || &pass == user; };
      const bool isBefore = use.pass != user && &*std::ranges::find_if(binder.passes, isEither) == use.pass;
      return isBefore && use.slot->writes && use.pass->enabled;
    };
    if (std::ranges::none_of(first.uses, writesItBefore))
      steps.push_back(addConversion(binder, first, *first.twin, plan));
  }
  return steps;
}

}  // namespace kiln::binding
