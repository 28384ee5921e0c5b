#include "core/plan/solving/appraisal.h"

#include <algorithm>
#include <cmath>

#include "core/plan/solving/range_misfit.h"
#include "core/plan/solving/starts.h"

namespace kiln::solving {
namespace {

// A tensor can be cut into items at any of its axes: with the number so many times larger, and a side of the range so
// many times smaller, as much is read.
bool canBeTradedForTheRange(const Solution& solution, Probe& probe, std::size_t parameter) {
  const Puzzle& puzzle = solution.puzzle;
  const Assessment& best = solution.best;
  const auto isTensor = [](const Buffer& buffer) { return buffer.axes.size() > 3; };
  const auto tensor = std::ranges::find_if(puzzle.buffers, isTensor);
  if (tensor == puzzle.buffers.end() || !puzzle.globalIsOpen) return false;
  for (const double factor : tensor->axes) {
    for (int dimension = 0; dimension < puzzle.dimensions; ++dimension) {
      Choice choice = best.choice;
      choice.numbers[parameter] *= factor;
      choice.global[dimension] /= factor;
      if (factor == 1 || std::fmod(choice.global[dimension], 1) != 0) continue;
      const std::optional<Assessment> traded = assess(puzzle, probe, choice);
      if (traded && traded->misfit < best.misfit + 0.15) return true;
    }
  }
  return false;
}

// Each work-item takes a run of the data, whose length it works out from the size of the range.
bool couldRunOverHalf(const Solution& solution, Probe& probe) {
  const Puzzle& puzzle = solution.puzzle;
  const Assessment& best = solution.best;
  const auto takesARun = [](const Footprint& footprint) {
    return footprint.widest.usesRangeSize && footprint.widest.usesCounters && !footprint.widest.stridesOverRest;
  };
  if (puzzle.dimensions > 1 || !puzzle.globalIsOpen || best.choice.global[0] < 2 ||
      std::ranges::none_of(best.footprints, takesARun))
    return false;
  Choice choice = best.choice;
  choice.global[0] = std::floor(choice.global[0] / 2);
  const std::optional<Assessment> halved = assess(puzzle, probe, choice);
  return halved && std::ranges::equal(halved->footprints, best.footprints, {}, &Footprint::end, &Footprint::end);
}

}  // namespace

// Tries a smaller and a larger value.
void appraiseNumber(Solution& solution, Probe& probe, const std::vector<std::size_t>& open, std::size_t parameter) {
  const Puzzle& puzzle = solution.puzzle;
  const Assessment& best = solution.best;
  const double number = best.choice.numbers[parameter];
  // One of anything always fits, and a factor of 0 hides whatever it multiplies.
  const Parameter& tried = puzzle.parameters[parameter];
  const bool isBareDefault = tried.isDefault && (number == 1 || (number == 0 && probe.scalesOrBounds(tried.term)));
  bool isPinned = std::ranges::count(open, parameter) > 0 && !isBareDefault;
  bool decidesASize = false;
  for (const double other : {std::floor(number / 2), 2 * number + 1}) {
    if (other == number || std::ranges::count(open, parameter) == 0) continue;
    Choice choice = best.choice;
    choice.numbers[parameter] = other;
    const std::optional<Assessment> changed = assess(puzzle, probe, followingGuards(puzzle, probe, choice));
    if (!changed || changed->misfit + changed->oddness > best.misfit + best.oddness + 0.15) continue;
    isPinned = false;
    for (std::size_t i = 0; i < puzzle.buffers.size(); ++i) {
      const double growth = changed->footprints[i].end / std::max(best.footprints[i].end, 1.0);
      const bool isOutput = puzzle.buffers[i].sizing == Sizing::Free && best.footprints[i].isWritten;
      decidesASize |= isOutput && best.footprints[i].isKnown() && (growth > 1.3 || growth < 0.7);
    }
  }
  if (isPinned && canBeTradedForTheRange(solution, probe, parameter)) {
    isPinned = false;
    decidesASize = true;
  }
  solution.shapes.push_back(probe.shapesAccesses(puzzle.parameters[parameter].term));
  solution.scales.push_back(probe.scalesOrBounds(tried.term));
  solution.isPinned.push_back(isPinned);
  solution.decidesASize.push_back(decidesASize);
}

void appraiseRanges(Solution& solution, Probe& probe) {
  const Puzzle& puzzle = solution.puzzle;
  const Assessment& best = solution.best;
  const auto asGood = [&](const Choice& choice) {
    std::optional<Assessment> changed = assess(puzzle, probe, choice);
    return changed && changed->misfit < best.misfit + 0.15 ? changed : std::nullopt;
  };
  for (int dimension = puzzle.dimensionsOfImage; dimension < puzzle.dimensions && puzzle.globalIsOpen; ++dimension) {
    Choice wider = best.choice;
    wider.global[dimension] *= 2;
    const std::optional<Assessment> changed = asGood(wider);
    const bool isLast = dimension > 0 && dimension + 1 == puzzle.dimensions;
    solution.lastSideIsLoose |= isLast && best.choice.global[dimension] == 1 && changed && !probe.guardLimit(dimension);
    for (std::size_t i = 0; changed && i < puzzle.buffers.size(); ++i)
      solution.rangeIsLoose |=
          best.footprints[i].isWritten && changed->footprints[i].end > 1.5 * best.footprints[i].end;
  }
  solution.globalIsLoose = couldRunOverHalf(solution, probe);
  solution.groupsAreTooShort = indexesLocalMemoryAcrossGroups(puzzle, best);
  Choice halved = best.choice;
  halved.local[0] /= 2;
  // The kernel may be told the size of its groups.
  Choice halvedAndTold = halved;
  std::ranges::replace(halvedAndTold.numbers, best.choice.local[0], halved.local[0]);
  solution.localIsLoose = puzzle.localIsOpen && best.choice.local != puzzle.hostLocal &&
                          std::fmod(halved.local[0], 1) == 0 && (asGood(halved) || asGood(halvedAndTold));
}

}  // namespace kiln::solving
