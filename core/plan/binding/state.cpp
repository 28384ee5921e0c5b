#include "core/plan/binding/state.h"

#include <algorithm>

namespace kiln::binding {
namespace {

// How much a resource says about the range, the most first.
enum class Lead { OutputPicture, InputPicture, ListByItem, OtherList, Table, SizedByGroups };

Lead rankAsLead(const Slot* slot) {
  if (slot->table) return Lead::Table;
  const std::optional<SettingText>& count = slot->memory->settings.count;
  if (count && count->text.find("local_") != std::string::npos) return Lead::SizedByGroups;
  if (slot->memory->isPicture()) return slot->writes ? Lead::OutputPicture : Lead::InputPicture;
  // A histogram's bins say nothing of the range.
  return slot->usage().indexedById ? Lead::ListByItem : Lead::OtherList;
}

}  // namespace

bool Slot::isFactorOf(const std::optional<Stride>& stride) const {
  return stride && !stride->unknownFactor && stride->arguments == std::vector{static_cast<int>(index)};
}

Slot* PassState::find(const std::string& name) const {
  const auto found = slotsByName.find(name);
  return found == slotsByName.end() ? nullptr : found->second;
}

const Slot* PassState::withRole(Role role) const {
  const auto found = std::ranges::find(slots, role, &Slot::role);
  return found == slots.end() ? nullptr : &*found;
}

const Slot* PassState::slotOf(const ResourceState& state) const {
  return findMemory([&](const Slot& slot) { return slot.memory == &state; });
}

ResourceState* PassState::lead() const {
  return memorySlots.empty() ? nullptr : std::ranges::min(memorySlots, {}, rankAsLead)->memory;
}

bool PassState::rangeFollowsAnImage() const {
  bool readsImage = false;
  bool readsBuffer = false;
  for (const Slot* slot : memorySlots) {
    if (slot->kind == ArgumentKind::Image && slot->writes) return true;
    readsImage |= slot->kind == ArgumentKind::Image;
    readsBuffer |= slot->kind == ArgumentKind::Buffer && slot->reads && !slot->writes && !slot->table;
  }
  return readsImage && !readsBuffer;
}

bool PassState::indexesRowsFirst() const {
  bool any = false;
  for (const Slot* slot : memorySlots) {
    const Usage& usage = slot->usage();
    const bool showsRows = slot->kind == ArgumentKind::Image ? slot->writes : usage.rowStride.has_value();
    if (slot->table || !showsRows) continue;
    // In a transposed buffer, what the index takes for rows are the picture's columns.
    if (usage.rowsFirst == slot->memory->resource.transposed) return false;
    any = true;
  }
  return any;
}

const Slot* PassState::rowsMultipliedBy(const Slot& number) const {
  const auto hasSuchRows = [&](const Slot& slot) { return !slot.table && number.isFactorOf(slot.usage().rowStride); };
  const Slot* output = findMemory([&](const Slot& slot) { return slot.writes && hasSuchRows(slot); });
  return output != nullptr ? output : findMemory(hasSuchRows);
}

PassState& ResourceState::home() const {
  const auto writer = std::ranges::find_if(uses, [](const Use& use) { return use.slot->writes; });
  return writer == uses.end() ? *uses.front().pass : *writer->pass;
}

}  // namespace kiln::binding
