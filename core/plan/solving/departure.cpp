#include "core/plan/solving/departure.h"

#include <algorithm>
#include <cmath>

#include "core/plan/solving/candidates.h"

namespace kiln::solving {
namespace {

double departureOfRange(const Puzzle& puzzle, const Sides& global) {
  const Sides& first = puzzle.first.global;
  // A picture that is halved or doubled keeps its proportions, which is likelier than a change of one side.
  const bool isScaled = puzzle.dimensions == 2 && global[0] * first[1] == global[1] * first[0];
  double departure = 0;
  for (int dimension = 0; dimension < 3; ++dimension) {
    if (global[dimension] == first[dimension]) continue;
    if (dimension < puzzle.dimensionsOfImage) {
      departure += puzzle.costOfLeavingImage;
    } else {
      departure += isScaled ? 0.04 : 0.1;
    }
  }
  return departure;
}

}  // namespace

bool isAFilteredSide(const Puzzle& puzzle, const Choice& choice, std::size_t parameter) {
  return puzzle.parameters[parameter].isOfTheResult &&
         std::ranges::count(smallerSidesOf(puzzle, choice, puzzle.first.numbers[parameter]),
                            choice.numbers[parameter]) > 0;
}

bool isAUsualStep(const Parameter& parameter, double number) {
  return parameter.mayBeAStep && (number == 1 || number == 2);
}

double departureOf(const Puzzle& puzzle, const Choice& choice) {
  double departure = 0;
  for (std::size_t i = 0; i < choice.numbers.size(); ++i) {
    const Parameter& parameter = puzzle.parameters[i];
    const bool isTheHosts = choice.numbers[i] == parameter.hostValue && !parameter.hasRole;
    if (choice.numbers[i] != puzzle.first.numbers[i] && !isTheHosts)
      departure +=
          isAFilteredSide(puzzle, choice, i) || isAUsualStep(parameter, choice.numbers[i]) ? 0.05 : parameter.cost;
  }
  for (std::size_t i = 0; i < choice.arrangements.size(); ++i) {
    if (!puzzle.buffers[i].arrangements.empty()) departure += puzzle.arrangementOf(i, choice).cost;
  }
  departure += departureOfRange(puzzle, choice.global);
  if (puzzle.hostLocal && puzzle.localIsOpen) return departure + (choice.local != *puzzle.hostLocal ? 1 : 0);
  if (choice.local == puzzle.first.local) return departure;
  // Of groups that fit equally well, the nearest in size.
  const double halvings = std::log2(productOf(puzzle.first.local) / productOf(choice.local));
  return departure + 0.3 + 0.012 * std::max(halvings, 0.0);
}

}  // namespace kiln::solving
