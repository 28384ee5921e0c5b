#include "core/plan/binding/forms.h"

#include "core/base/model/data_path.h"
#include "core/plan/binding/sizes.h"

namespace kiln::binding {
namespace {

// An (N, 4) array given to a float4 buffer is a list of N, and so is an (N, fields) array given to structs.
bool isRowsOfElements(const ResourceState& state, const Element& element) {
  const ArrayShape& file = state.input->shape;
  const std::size_t components = componentsOf(element).size();
  const bool rowIsOneElement = components > 1 && file.element.lanes == 1 && file.extent.width == components;
  return rowIsOneElement && file.extent.depth == 1 && holdsNumbers(state.settings.file->text);
}

bool isSized(const ResourceState& state) {
  const Settings& said = state.settings;
  return said.count || said.size || said.values || state.input || state.countOf != nullptr;
}

bool isSizedList(const Slot& slot) {
  return slot.memory->form == Form::List && isSized(*slot.memory) && slot.memory->feed == Feed::None;
}

// A list that the kernel works on, as opposed to a table or a result.
bool isOperand(const Slot& slot) {
  return slot.reads && !slot.table && isSizedList(slot) && (!slot.writes || slot.memory->settings.hasContents());
}

bool pictureComesIn(const PassState& pass) {
  const auto readsPicture = [](const Slot& slot) { return slot.reads && !slot.table && slot.memory->isPicture(); };
  return pass.findMemory(readsPicture) != nullptr;
}

bool seemsToDraw(const PassState& pass) {
  const auto has = [&](Role role) { return pass.withRole(role) != nullptr; };
  return pass.kernel->dimensions > 1 || has(Role::Size) || sizeInAList(pass) || (has(Role::Width) && has(Role::Height));
}

// The list whose count unsized buffers take, if any. An operand yields only to two signs of a picture, others to one.
const Slot* listToFollow(const PassState& pass, bool presetHasSize) {
  const bool draws = seemsToDraw(pass);
  if (const Slot* operand = pass.findMemory(isOperand)) return draws && presetHasSize ? nullptr : operand;
  return draws || presetHasSize ? nullptr : pass.findMemory(isSizedList);
}

void decideForm(const PassState& pass, Slot& slot, const Slot* list, bool hasOperand) {
  ResourceState& state = *slot.memory;
  if (isSized(state) || state.isPicture()) return;
  const bool besidePicture = pictureComesIn(pass);
  const bool filled = state.settings.fill.has_value();
  const std::optional<CountGuess>& gathered = slot.guess->memory.gathered;
  if (gathered && besidePicture && !filled) {
    state.settings.count = SettingText{gathered->count};
    state.countIsGuessed = true;
    state.form = Form::List;
    slot.reason += "; " + gathered->reason;
    return;
  }
  const bool followsList = list != nullptr && !besidePicture && (slot.writes || hasOperand || filled);
  if (followsList && (!state.table || filled)) state.countOf = list->memory;
  if (state.form == Form::Undecided) state.form = followsList ? Form::List : Form::Picture;
}

}  // namespace

Form declaredForm(const ResourceState& state) {
  const Settings& said = state.settings;
  const Slot& slot = state.firstSlot();
  if (state.isImage()) return Form::Picture;
  if (slot.element.isStruct() && !slot.guess->memory.isPixelStruct) return Form::List;
  if (said.size || state.twinOf != nullptr) return Form::Picture;
  if (said.count || said.values) return Form::List;
  if (state.input) {
    return state.input->shape.picture && !isRowsOfElements(state, slot.element) ? Form::Picture : Form::List;
  }
  if (said.layout || said.file || state.twin != nullptr) return Form::Picture;
  return state.table && !said.fill ? Form::List : Form::Undecided;
}

void decideForms(const Binder& binder, PassState& pass) {
  if (pass.kernel == nullptr) return;
  const Slot* list = listToFollow(pass, binder.preset.size.has_value());
  const bool hasOperand = pass.findMemory(isOperand) != nullptr;
  // Inputs first: one that becomes a picture makes pictures of the outputs.
  for (Slot* slot : pass.memorySlots) {
    if (!slot->writes) decideForm(pass, *slot, list, hasOperand);
  }
  for (Slot* slot : pass.memorySlots) {
    if (slot->writes) decideForm(pass, *slot, list, hasOperand);
  }
}

}  // namespace kiln::binding
