#include "core/plan/inference/number_guesses.h"

#include "core/plan/inference/names.h"

namespace kiln::inference {
namespace {

// Whether a number of this type and use can have the role that its name asks for. `float width` is a step size.
bool suitsRole(const RoleGuess& guess, const Element& element, const Usage& usage, const Kernel& kernel) {
  const int lanes = element.lanes;
  const bool isInteger = lanes == 1 && !isFloat(element.scalar);
  const bool mayBoundTheId = (usage.comparedWithIds & 1) != 0 || !kernel.bodyKnown;
  switch (guess.role) {
    case Role::Time: return lanes == 1 && !isInteger;
    case Role::Mouse:
    case Role::MouseDelta: return guess.isOneAxis ? lanes == 1 : lanes >= 2 && lanes <= 4;
    case Role::Size: return lanes == 2 || lanes == 3;
    case Role::Count: return isInteger && kernel.dimensions == 1 && mayBoundTheId;
    default: return isInteger;
  }
}

std::string reasonFor(Role role) {
  switch (role) {
    case Role::Width: return "an integer named as a width";
    case Role::Height: return "an integer named as a height";
    case Role::Size: return "a vector with the name of a size: width and height";
    case Role::Count: return "it bounds the work-item's id: the number of items";
    case Role::Pitch: return "named as a pitch: a row's length in the pointer's elements";
    case Role::Channels: return "named as a channel count";
    case Role::Time: return "a float with the name of a clock: seconds";
    case Role::Frame: return "an integer with the name of a frame counter";
    case Role::Iteration: return "named as the count of this pass's repetitions";
    case Role::Mouse:
    case Role::MouseDelta:
    case Role::MouseButtons: return "named after the pointer";
    default: return "a buffer's offset: 0";  // the one control that a name asks for
  }
}

OwnerSide sideOf(const Words& owner) {
  if (suggestsInput(owner)) return OwnerSide::Input;
  return suggestsOutput(owner) ? OwnerSide::Output : OwnerSide::Unknown;
}

ControlGuess guessControl(const Words& words, bool isInteger, const Usage& usage) {
  if (std::optional<ControlGuess> named = controlNamed(words, isInteger)) {
    if (named->value == 0 && usage.divisor) named->value = 1;
    return *named;
  }
  if (!isInteger) return usage.divisor ? ControlGuess{1, 0, 4} : ControlGuess{0.5, 0, 2};
  if (usage.comparedWithIds != 0) return {256, 0, 2048};
  if (usage.boundsLoop) return {3, 0, 64};
  // Anything but 0 would move an index out of its buffer.
  if (usage.addedToId && !usage.divisor) return {0, 0, 64};
  return {1, 0, 16};
}

NumberGuess guessNumber(const std::string& name, const Element& element, const Usage& usage, const Kernel& kernel) {
  const Words words = wordsOf(name);
  NumberGuess guess{rolesNamed(words), guessControl(words, !isFloat(element.scalar), usage)};
  for (RoleGuess& reading : guess.roles) {
    // One number called "size" counts elements.
    if (reading.role == Role::Size && element.lanes == 1) reading.role = Role::Count;
    reading.ownerSide = sideOf(reading.owner);
    reading.suits = suitsRole(reading, element, usage, kernel);
    reading.reason = reasonFor(reading.role);
  }
  guess.isColor = (element.lanes == 3 || element.lanes == 4) && suggestsColor(words);
  guess.isSpan = (element.lanes == 2 || element.lanes == 4) && isFloat(element.scalar) && suggestsSpan(words);
  guess.isVertical = !words.empty() && words.back() == "y";
  guess.isPosition = suggestsPosition(words);
  guess.countsItems = element.lanes == 1 && suggestsCountOfItems(words);
  guess.countsBins = suggestsBins(words);
  guess.namesAPadding = suggestsPadding(words);
  guess.namesAnOutput = suggestsOutput(words);
  guess.namesASize = suggestsSize(words);
  guess.namesAStep = suggestsStep(words);
  guess.mayBeSize = !guess.control.named || guess.namesASize;
  guess.tableMeasure = tableMeasureNamed(words);
  return guess;
}

}  // namespace

std::vector<NumberGuess> guessNumbers(const Argument& argument, const Kernel& kernel) {
  if (!argument.element.isStruct()) return {guessNumber(argument.name, argument.element, argument.usage, kernel)};
  std::vector<NumberGuess> guesses;
  guesses.reserve(argument.element.fields.size());
  for (const Field& field : argument.element.fields)
    guesses.push_back(guessNumber(field.name, Element::tight(field.scalar, field.lanes), argument.usage, kernel));
  return guesses;
}

bool pointsAtOneValue(const Argument& argument, const Kernel& kernel) {
  const Usage& usage = argument.usage;
  if (!kernel.bodyKnown || !usage.onlyFirst || usage.written) return false;
  if (argument.element.isStruct()) return usage.read;
  const NumberGuess byName{rolesNamed(wordsOf(argument.name))};
  const RoleGuess* named = byName.roleBeside({});
  // "count" and "total" name results too, so such a pointer is a value only where it bounds an id.
  return named != nullptr && (named->role != Role::Count || usage.comparedWithIds != 0);
}

}  // namespace kiln::inference
