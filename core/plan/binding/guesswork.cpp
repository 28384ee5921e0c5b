#include "core/plan/binding/guesswork.h"

#include <fmt/core.h>

#include "core/base/model/text.h"

namespace kiln::binding {

std::string guessesMade(const Posed& posed, const solving::Solution& solution) {
  std::vector<std::string> guesses;
  for (std::size_t i = 0; i < posed.parameters.size(); ++i) {
    const Slot* slot = posed.parameters[i].slot;
    if (slot != nullptr && posed.puzzle.parameters[i].isOpen && solution.shapes[i])
      guesses.push_back(fmt::format("{} = {}", slot->name, formatNumber(solution.best.choice.numbers[i])));
  }
  if (posed.rangeIsGuessed) {
    const solving::Sides& global = solution.best.choice.global;
    guesses.push_back("a range of " + describe(Range(global.begin(), global.begin() + posed.puzzle.dimensions)));
  }
  return joined(guesses, ", ");
}

bool isTheUsers(const Slot& slot) {
  return slot.kind == ArgumentKind::Buffer && (slot.memory->hasOwnFile() || slot.memory->settings.values);
}

bool hasInputOfTheUsers(const PassState& pass) {
  return pass.findMemory([](const Slot& slot) {
    return isTheUsers(slot) && (!slot.table || slot.memory->hasOwnFile());
  }) != nullptr;
}

bool hasFileOfTheUsers(const PassState& pass) {
  return pass.findMemory([](const Slot& slot) { return slot.memory->hasOwnFile(); }) != nullptr;
}

bool isUnknownWholeNumber(const Slot& slot) {
  const bool isWhole = slot.kind == ArgumentKind::Value && !isFloat(slot.element.scalar) && slot.values.size() == 1;
  return isWhole && slot.origin == Origin::Defaulted && slot.number->mayBeSize && !slot.settings.max &&
         slot.settings.choices.empty();
}

Diagnostic doubtAt(const Slot& slot, const std::string& text) {
  return {Severity::Warning, slot.argument->where, text, DiagnosticCode::DoubtfulGuess, slot.address};
}

Diagnostic doubtAboutADefault(const Slot& slot) {
  return doubtAt(slot, fmt::format("Nothing tells what '{}' should be for this input, so it is {}. Set it.", slot.name,
                                   formatNumber(slot.values[0])));
}

}  // namespace kiln::binding
