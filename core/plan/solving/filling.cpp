#include "core/plan/solving/filling.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace kiln::solving {
namespace {

bool startsAtTheSecondCell(const Reach& reach) {
  double oneOfEach = 0;
  for (const Axis& axis : reach.axes) oneOfEach += axis.stride;
  return reach.lowest == oneOfEach;
}

// Whether the kernel itself keeps off the rim: it writes from the second cell on along every axis, or it takes its id
// apart into rows that are shorter than the buffer's.
bool leavesABorder(const Reach& reach, const std::set<double>& levels) {
  const std::vector<Axis>& axes = reach.axes;
  if (axes.size() < 2 || !std::ranges::all_of(axes, &Axis::isId)) return false;
  if (axes[1].index == axes[0].index + 3)
    return levels.contains(axes[1].stride) && axes[0].stride * axes[0].extent < axes[1].stride;
  return reach.access->writes && startsAtTheSecondCell(reach);
}

// How many steps of `id` fit into the level that it goes along, beside the other axes there.
std::optional<double> stepsThatFit(const Reach& reach, const Axis& id, const std::set<double>& levels) {
  const auto level = levels.upper_bound(id.stride);
  if (level == levels.end() || level == levels.begin()) return std::nullopt;
  const double unit = *std::prev(level);
  double taken = 0;
  for (const Axis& other : reach.axes) {
    if (&other != &id && other.stride >= unit && other.stride < *level) taken += other.stride * (other.extent - 1);
  }
  // A plain step with a fixed shift, as in `in[x + 1]`, is an overrun to report. It says nothing of the range.
  const bool isPlain = taken == 0 && id.stride == unit && !leavesABorder(reach, levels);
  const double skipped = reach.lowest > 0 ? std::floor(std::fmod(reach.lowest, *level) / unit) * unit : 0;
  // One id that skips the ends of each row skips the last rows as it does the first.
  const bool skipsBothEnds = id.index >= 3 && leavesABorder(reach, levels) && startsAtTheSecondCell(reach);
  if (!isPlain) taken += skipsBothEnds ? 2 * skipped : skipped;
  const double steps = std::floor((*level - unit - taken) / id.stride) + 1;
  return steps >= 1 ? std::optional(steps) : std::nullopt;
}

std::optional<double> sideThatFills(const Puzzle& puzzle, const Choice& choice, const std::vector<Reach>& reaches,
                                    int dimension) {
  std::optional<double> shortest;
  for (const Reach& reach : reaches) {
    const Buffer& buffer = puzzle.buffers[reach.access->memory];
    if (buffer.sizing != Sizing::Given || !reach.isRegular || !reach.isBounded) continue;
    const auto isOfDimension = [&](const Axis& axis) { return axis.isId() && axis.index % 3 == dimension; };
    std::vector<const Axis*> digits;
    for (const Axis& axis : reach.axes) {
      if (isOfDimension(axis)) digits.push_back(&axis);
    }
    const auto isOfAGlobalId = [](const Axis* axis) { return axis->mover == Mover::Id; };
    const bool isTakenApart = digits.size() > 1 && std::ranges::all_of(digits, isOfAGlobalId);
    if (!isTakenApart && (digits.size() != 1 || digits[0]->mover == Mover::LocalId)) continue;
    const Axis* id = *std::ranges::max_element(digits, {}, &Axis::index);
    double itemsInAStep = id->mover == Mover::GroupId ? choice.local[dimension] : 1;
    for (const Axis* digit : digits) itemsInAStep *= digit != id ? digit->extent : 1;
    const Arrangement& laid = puzzle.arrangementOf(reach.access->memory, choice);
    const std::optional<double> steps = stepsThatFit(reach, *id, levelsOf(buffer, laid));
    if (!steps) continue;
    const double side = *steps * itemsInAStep;
    shortest = std::min(shortest.value_or(side), side);
  }
  return shortest;
}

// What one number was tried at, and what that made of the accesses.
struct Sample {
  double number = 0;
  std::vector<Footprint> footprints;
};

Sample sampleAt(const Puzzle& puzzle, Probe& probe, Choice choice, std::size_t parameter, double number) {
  choice.numbers[parameter] = number;
  if (!probe.load(choice)) return {number, std::vector<Footprint>(puzzle.buffers.size())};
  return {number, footprintsOf(puzzle, probe.reaches())};
}

// Finds the numbers at which measures of an access reach given values, if they grow evenly between two samples.
class Extrapolation {
public:
  Extrapolation(double first, double second) : first_(first), second_(second) {}

  void aimAt(double wanted, double atFirst, double atSecond, Candidates& numbers) const {
    if (atFirst == atSecond) return;
    const double number = first_ + (wanted - atFirst) * (second_ - first_) / (atSecond - atFirst);
    if (number >= 1 && std::fmod(number, 1) == 0) numbers.insert(number);
  }

  // A stride should be that of a level, and an axis should fill its own.
  void aimAtLevels(const Reach& before, const Reach& after, const std::set<double>& levels, Fillings& found) const {
    for (const Axis& axis : before.axes) {
      const auto same = std::ranges::find_if(
          after.axes, [&](const Axis& other) { return other.mover == axis.mover && other.index == axis.index; });
      if (same == after.axes.end() || axis.mover == Mover::Data) continue;
      for (const double level : levels) {
        if (level != *levels.rbegin()) aimAt(level, axis.stride, same->stride, found.ofStrides);
      }
      const std::optional<double> steps = stepsThatFit(before, axis, levels);
      if (steps && axis.stride == same->stride) aimAt(*steps, axis.extent, same->extent, found.ofAxes);
    }
  }

private:
  double first_;
  double second_;
};

}  // namespace

Candidates Fillings::all() const {
  Candidates numbers = ofStrides;
  numbers.insert(ofAxes.begin(), ofAxes.end());
  numbers.insert(ofBuffers.begin(), ofBuffers.end());
  return numbers;
}

Choice withRangeThatFills(const Puzzle& puzzle, Probe& probe, const Choice& choice) {
  const auto sides =
      std::span(choice.global).first(puzzle.dimensions).subspan(std::min(puzzle.dimensionsOfImage, puzzle.dimensions));
  if (!puzzle.globalIsOpen || std::ranges::max(choice.global) > kWild ||
      std::ranges::count(sides, 0) == std::ssize(sides))
    return choice;
  // A few work-items are enough to show each stride, and too few for a guard on a window to bend it.
  constexpr double kFewGroups = 4;
  Choice small = choice;
  for (int dimension = puzzle.dimensionsOfImage; dimension < puzzle.dimensions; ++dimension) {
    if (choice.global[dimension] != 0) small.global[dimension] = kFewGroups * choice.local[dimension];
  }
  const bool stridesFollowTheRange = probe.uses(IndexOp::GlobalSize, 0) || probe.uses(IndexOp::GlobalSize, 1);
  if (!probe.load(stridesFollowTheRange || !probe.divisorsOfIds().empty() || puzzle.dimensions == 1 ? choice : small))
    return choice;
  const std::vector<Reach> reaches = probe.reaches();
  Choice filled = choice;
  for (int dimension = puzzle.dimensionsOfImage; dimension < puzzle.dimensions; ++dimension) {
    const std::optional<double> side = sideThatFills(puzzle, choice, reaches, dimension);
    if (side && choice.global[dimension] != 0) filled.global[dimension] = *side;
  }
  return filled;
}

Fillings numbersThatFill(const Puzzle& puzzle, Probe& probe, const Choice& choice, std::size_t parameter) {
  // Below this, a loop that leaves out a border would not run at all.
  constexpr double kLeastTelling = 4;
  const double number = std::max(choice.numbers[parameter], kLeastTelling);
  const Sample before = sampleAt(puzzle, probe, choice, parameter, number);
  const Sample after = sampleAt(puzzle, probe, choice, parameter, number + kLeastTelling);

  const Extrapolation extrapolation(before.number, after.number);
  Fillings found;
  for (std::size_t i = 0; i < puzzle.buffers.size(); ++i) {
    const Buffer& buffer = puzzle.buffers[i];
    if (buffer.sizing != Sizing::Given || !before.footprints[i].isKnown() || !after.footprints[i].isKnown()) continue;
    const Arrangement& laid = puzzle.arrangementOf(i, choice);
    // A width or a count that stopped short of the end would hide an overrun.
    if (!puzzle.parameters[parameter].hasRole)
      extrapolation.aimAt(laid.bytes, before.footprints[i].end, after.footprints[i].end, found.ofBuffers);
    const Reach& widest = before.footprints[i].widest;
    const auto same = std::ranges::find(after.footprints[i].reaches, widest.access, &Reach::access);
    if (widest.isRegular && same != after.footprints[i].reaches.end() && same->isRegular)
      extrapolation.aimAtLevels(widest, *same, levelsOf(buffer, laid), found);
  }
  return found;
}

Choice withBoundsThatFill(const Puzzle& puzzle, Probe& probe, Choice choice,
                          const std::vector<std::size_t>& parameters) {
  for (const std::size_t i : parameters) {
    const Candidates numbers = numbersThatFill(puzzle, probe, choice, i).ofAxes;
    if (!numbers.empty() && !numbers.contains(choice.numbers[i])) choice.numbers[i] = *numbers.begin();
  }
  return choice;
}

}  // namespace kiln::solving
