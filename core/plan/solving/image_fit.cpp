#include "core/plan/solving/image_fit.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/plan/solving/candidates.h"
#include "core/plan/solving/footprint.h"

namespace kiln::solving {
namespace {

double lengthOf(const Buffer& side) { return side.arrangements.at(0).bytes; }

bool movesWith(const Reach& reach, Mover mover) { return std::ranges::count(reach.axes, mover, &Axis::mover) > 0; }

// The loops that go from one end of a side to the other. A work-group may share the rounds out.
int countCrossings(const Puzzle& puzzle, Probe& probe, const Choice& choice) {
  probe.load(choice);
  int crossings = 0;
  for (const Reach& reach : probe.reaches()) {
    const Buffer& side = puzzle.buffers[reach.access->memory];
    const bool isByLoop = reach.usesCounters && !reach.usesGroupId && !reach.usesGlobalId;
    if (side.sizing != Sizing::Given || !isByLoop || !reach.isRegular) continue;
    if (reach.lowest == 0 && reach.end == lengthOf(side)) ++crossings;
  }
  return crossings;
}

// The likeliest first: a side, the numbers in a row of four-channel pixels, a radius, or a count of tiles.
std::vector<double> candidatesForLoops(const Puzzle& puzzle) {
  const Candidates sides = sidesOf(puzzle);
  std::vector<double> numbers(sides.begin(), sides.end());
  for (const double side : sides) {
    for (const double number : {4 * side, (side - 1) / 2, side / 4, side / puzzle.first.local[0]}) {
      if (number >= 1 && std::fmod(number, 1) == 0) numbers.push_back(number);
    }
  }
  return numbers;
}

// How one coordinate follows the ids.
struct Pace {
  int side = 0;
  int dimension = 0;
  double pixels = 0;  // for each work-item
  bool operator==(const Pace&) const = default;
};

std::map<const IndexedAccess*, double> spansOf(Probe& probe, const Choice& choice) {
  probe.load(choice);
  std::map<const IndexedAccess*, double> spans;
  for (const Reach& reach : probe.reaches()) {
    if (reach.isBounded && !movesWith(reach, Mover::Data)) spans[reach.access] = reach.end - reach.lowest;
  }
  return spans;
}

// Measured near the corner, before a guard or a clamp bends it. Nothing if a coordinate follows both ids.
std::optional<std::vector<Pace>> pacesOf(const Puzzle& puzzle, Probe& probe, Choice choice) {
  constexpr double kFewItems = 12;  // which halves, thirds and quarters divide
  for (const int dimension : {0, 1})
    choice.global[dimension] = choice.local[dimension] > 1 ? choice.local[dimension] : kFewItems;
  const std::map<const IndexedAccess*, double> spans = spansOf(probe, choice);
  std::vector<Pace> paces;
  std::set<const IndexedAccess*> moving;
  for (const int dimension : {0, 1}) {
    Choice wider = choice;
    wider.global[dimension] *= 2;
    const std::map<const IndexedAccess*, double> widerSpans = spansOf(probe, wider);
    for (const IndexedAccess& access : puzzle.model.accesses) {
      if (!spans.contains(&access) || !widerSpans.contains(&access)) continue;
      const double pixels = (widerSpans.at(&access) - spans.at(&access)) / choice.global[dimension];
      if (pixels == 0) continue;
      if (!moving.insert(&access).second) return std::nullopt;
      paces.push_back({access.memory, dimension, pixels});
    }
  }
  return paces;
}

// A pace that an argument sets, as a zoom's, is the user's to play with. It says nothing of the result's size.
bool followsArguments(const Puzzle& puzzle, Probe& probe, Choice choice, const std::vector<Pace>& paces) {
  for (double& number : choice.numbers) number = 2 * number + 1;
  return pacesOf(puzzle, probe, choice) != paces;
}

// How many work-items along a dimension read each input once. It need not be whole.
std::optional<double> itemsThatReadAll(const Puzzle& puzzle, const std::vector<Pace>& paces, int dimension,
                                       bool mayEnlarge) {
  const Sizing telling = puzzle.hasGivenBuffer() ? Sizing::Given : Sizing::Sample;
  std::set<double> counts;
  for (const Pace& pace : paces) {
    const Buffer& side = puzzle.buffers[pace.side];
    if (pace.dimension != dimension || side.sizing != telling) continue;
    const bool isEven = std::fmod(pace.pixels, 1) == 0 || (mayEnlarge && std::fmod(1 / pace.pixels, 1) == 0);
    if (!isEven) return std::nullopt;
    counts.insert(lengthOf(side) / pace.pixels);
  }
  return counts.size() == 1 ? std::optional(*counts.begin()) : std::nullopt;
}

bool fillsItsOutputs(const Puzzle& puzzle, Probe& probe, Choice choice, const ImageFit& fit) {
  choice.global = fit.global;
  // The kernel may ask an output for its sides.
  for (std::size_t i = 0; i < puzzle.parameters.size(); ++i) {
    const IndexTerm& term = puzzle.model.terms[puzzle.parameters[i].term];
    const int side = sideOfImage(term.index, std::min(static_cast<int>(term.value), 1));
    if (fit.sides.at(side) > 0) choice.numbers[i] = fit.sides[side];
  }
  probe.load(choice);
  const std::vector<Footprint> footprints = footprintsOf(puzzle, probe.reaches());
  for (std::size_t side = 0; side < footprints.size(); ++side) {
    if (puzzle.buffers[side].sizing != Sizing::Free) continue;
    const Footprint& written = footprints[side];
    if (!written.isKnown() || written.lowest != 0 || written.end != fit.sides[side]) return false;
  }
  return true;
}

}  // namespace

Choice withLoopsAcrossImages(const Puzzle& puzzle) {
  Probe probe(puzzle);
  Choice best = puzzle.first;
  for (std::size_t i = 0; i < puzzle.parameters.size() && puzzle.hasGivenBuffer(); ++i) {
    const Parameter& parameter = puzzle.parameters[i];
    if (!parameter.isOpen || !parameter.isDefault || !probe.movesAccesses(parameter.term)) continue;
    int mostCrossings = countCrossings(puzzle, probe, best);
    Choice choice = best;
    for (const double number : candidatesForLoops(puzzle)) {
      choice.numbers[i] = number;
      const int crossings = countCrossings(puzzle, probe, choice);
      if (crossings <= mostCrossings) continue;
      mostCrossings = crossings;
      best = choice;
    }
  }
  return best;
}

std::optional<ImageFit> fitRangeToImages(const Puzzle& puzzle, const Choice& choice, bool mayEnlarge) {
  Probe probe(puzzle);
  const std::optional<std::vector<Pace>> paces = pacesOf(puzzle, probe, choice);
  if (!paces || followsArguments(puzzle, probe, choice, *paces)) return std::nullopt;
  ImageFit fit{.sides = std::vector<double>(puzzle.buffers.size())};
  for (const int dimension : {0, 1}) {
    const std::optional<double> items = itemsThatReadAll(puzzle, *paces, dimension, mayEnlarge);
    if (!items || *items < 1) return std::nullopt;
    fit.global[dimension] = std::floor(*items);
    for (const Pace& pace : *paces) {
      if (pace.dimension == dimension && puzzle.buffers[pace.side].sizing == Sizing::Free)
        fit.sides[pace.side] = pace.pixels * fit.global[dimension];
    }
  }
  probe.load(choice);
  const auto isSuchARead = [](const Reach& reach) { return reach.access->reads && reach.usesArguments; };
  fit.readsByArguments = std::ranges::any_of(probe.reaches(), isSuchARead);
  return fillsItsOutputs(puzzle, probe, choice, fit) ? std::optional(fit) : std::nullopt;
}

}  // namespace kiln::solving
