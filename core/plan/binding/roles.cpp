#include "core/plan/binding/roles.h"

#include <algorithm>

namespace kiln::binding {
namespace {

void setRole(Slot& slot, Role role, const std::string& reason) {
  slot.role = role;
  slot.reason = reason;
}

void setDirection(Slot& slot, const Direction& direction) {
  slot.reads = direction.reads;
  slot.writes = direction.writes;
  setRole(slot, direction.writes ? Role::Output : Role::Input, direction.reason);
}

// Returns false where nothing tells.
bool assignDirection(Slot& slot) {
  if (slot.settings.hasContents() || slot.settings.value) slot.origin = Origin::Said;
  const std::optional<Role> said = slot.settings.role;
  if (said && isFed(*said)) {
    slot.origin = Origin::Said;
    slot.reads = true;
    slot.table = true;
    setRole(slot, *said, said == Role::Keys ? "1 for each key that is down" : "it follows the sound");
  } else if (said == Role::Input || said == Role::Output) {
    slot.reads = said == Role::Input || slot.usage().read;
    slot.writes = said == Role::Output || slot.usage().written;
    setRole(slot, *said, "you chose its role");
  } else if (slot.guess->memory.direction) {
    setDirection(slot, *slot.guess->memory.direction);
  } else if (slot.settings.hasContents()) {
    setDirection(slot, {.reads = true, .reason = "it has contents, so it is an input"});
  } else {
    return false;
  }
  return true;
}

void assignMemoryRoles(PassState& pass) {
  std::vector<Slot*> undecided;
  for (Slot* slot : pass.memorySlots) {
    if (!assignDirection(*slot)) undecided.push_back(slot);
  }
  // A kernel needs somewhere to put its result.
  const bool lacksOutput = std::ranges::none_of(pass.memorySlots, &Slot::writes);
  const bool bodyKnown = pass.kernel->bodyKnown;
  const char* reason = bodyKnown ? "the kernel does not touch it" : "the kernel may read or write it";
  for (Slot* slot : undecided) setDirection(*slot, {.reads = !bodyKnown, .writes = lacksOutput, .reason = reason});

  for (Slot* slot : pass.memorySlots) {
    if (isFed(slot->role)) continue;
    const std::optional<std::string>& whyTable = slot->guess->memory.table;
    slot->table = whyTable && !slot->writes && !slot->settings.role;
    if (slot->table) slot->reason = *whyTable;
  }
}

bool holdsInPass(const RoleGuess& reading, const PassState& pass) {
  return reading.suits && (reading.role != Role::Iteration || !pass.said.repeat.empty());
}

// Gives a number the role that was said. Returns false, and leaves it a control, if nothing that was said decides.
bool takeSaidRole(Slot& slot) {
  const Settings& said = slot.settings;
  slot.origin = said.role || said.value ? Origin::Said : Origin::Defaulted;
  if (said.role) {
    setRole(slot, *said.role, "you chose its role");
    return true;
  }
  if (said.value || said.control || !said.choices.empty()) {
    setRole(slot, Role::Control, slot.spoken.value ? "you set it" : "set in the code");
    return true;
  }
  setRole(slot, Role::Control, "a number with no other role; the value is a guess");
  return false;
}

void assignNumberRoles(PassState& pass) {
  std::vector<Words> buffers;
  std::vector<Words> tables;
  for (const Slot* slot : pass.memorySlots) {
    std::vector<Words>& names = slot->table ? tables : buffers;
    names.push_back(slot->guess->words);
  }
  std::vector<Slot*> claimants;
  std::set<std::pair<Role, Words>> claimedInFull;  // by a name longer than a letter, even if its value is set
  for (Slot& slot : pass.slots) {
    if (slot.kind != ArgumentKind::Value) continue;
    const bool isSaid = takeSaidRole(slot);
    slot.reading = slot.number->roleBeside(buffers);
    // "filter_width" is a table's width only where the user says that it is a width.
    if (slot.reading == nullptr && slot.settings.role) {
      slot.reading = slot.number->roleBeside(tables);
      continue;
    }
    if (slot.reading == nullptr || !holdsInPass(*slot.reading, pass)) continue;
    if (!slot.reading->isLetter) claimedInFull.emplace(slot.reading->role, slot.reading->owner);
    if (!isSaid) claimants.push_back(&slot);
  }
  for (Slot* slot : claimants) {
    const RoleGuess& reading = *slot->reading;
    // `w` beside `width` is a weight.
    if (reading.isLetter && claimedInFull.contains({reading.role, reading.owner})) continue;
    setRole(*slot, reading.role, reading.reason);
    slot->isOffset = reading.isOffset;
    slot->origin = Origin::Derived;
  }
}

}  // namespace

void assignRoles(PassState& pass) {
  assignMemoryRoles(pass);
  assignNumberRoles(pass);
  for (Slot& slot : pass.slots) {
    const Settings& said = slot.settings;
    const bool isSet = said.filter || said.address || said.normalized;
    if (slot.kind == ArgumentKind::Sampler) slot.reason = isSet ? "as set" : "unnormalised, clamp-to-edge, nearest";
    if (slot.kind == ArgumentKind::Local) slot.reason = "memory shared by a work-group";
  }
}

}  // namespace kiln::binding
