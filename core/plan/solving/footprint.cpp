#include "core/plan/solving/footprint.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kiln::solving {
namespace {

double bytesTouchedBy(const Reach& reach) {
  const double whole = reach.end - reach.lowest;
  if (!reach.isRegular) return whole;
  auto touched = static_cast<double>(reach.access->bytes);
  double span = touched;
  for (const Axis& axis : reach.axes) {
    const double wider = span + axis.stride * (axis.extent - 1);
    // A stencil's steps mostly land where a neighbour's do.
    touched *= axis.stride < span ? std::min(axis.extent, wider / span) : axis.extent;
    span = wider;
  }
  return std::min(touched, whole);
}

// Whether `other` touches much the same places as `reach`, no further along each axis than `share` of it.
bool isShiftOf(const Reach& other, const Reach& reach, double share = 0.5) {
  double distance = other.centre - reach.centre;
  for (const Axis& axis : std::views::reverse(reach.axes)) {
    const double steps = std::round(distance / axis.stride);
    if (std::abs(steps) <= axis.extent * share && std::abs(steps) < axis.extent) distance -= steps * axis.stride;
  }
  return distance >= 0 && distance < static_cast<double>(reach.access->bytes);
}

void addUp(Footprint& footprint) {
  std::ranges::stable_sort(footprint.reaches, std::greater(), bytesTouchedBy);
  footprint.widest = footprint.reaches.front();
  footprint.lowest = footprint.widest.lowest;
  std::vector<const Reach*> distinct;
  for (const Reach& reach : footprint.reaches) {
    footprint.lowest = std::min(footprint.lowest, reach.lowest);
    footprint.end = std::max(footprint.end, reach.end);
    if (std::ranges::any_of(distinct, [&](const Reach* known) { return isShiftOf(reach, *known); })) continue;
    distinct.push_back(&reach);
    footprint.touched += bytesTouchedBy(reach);
  }
  footprint.touched = std::min(footprint.touched, footprint.end - footprint.lowest);
}

// Whether one axis runs on into the next step of a wider one. A kernel may `stepOver` its counters, as a stencil does.
bool axesOverlap(const Reach& reach, bool stepOverCounters) {
  double span = 0;
  for (const Axis& axis : reach.axes) {
    constexpr double kWidestStencil = 65;
    const bool isLongLoop = axis.mover == Mover::Counter && axis.extent > kWidestStencil;
    if (axis.mover == Mover::Data || (stepOverCounters && axis.mover != Mover::Id && !isLongLoop)) continue;
    if (axis.stride <= span) return true;
    if (axis.mover == Mover::GroupId && reach.cutsLastGroup) span = 0;
    span += axis.stride * (axis.extent - 1);
  }
  return false;
}

// As in `y * width + x + y / 30`: one digit of the row's id moves by whole rows, and another also shifts the columns.
bool shiftsRows(const Reach& reach, const Arrangement& arrangement) {
  const auto isOfTheRowsId = [](const Axis& axis) { return axis.mover == Mover::Id && axis.index % 3 == 1; };
  const auto movesByRows = [&](const Axis& axis) {
    return isOfTheRowsId(axis) && std::fmod(axis.stride, arrangement.rowBytes) == 0;
  };
  return std::ranges::count_if(reach.axes, isOfTheRowsId) > 1 && std::ranges::any_of(reach.axes, movesByRows) &&
         reach.end - reach.lowest > 0.9 * arrangement.bytes;
}

bool isAskew(const Reach& reach, const Arrangement& arrangement, int dimensions) {
  if (shiftsRows(reach, arrangement)) return false;
  // One id may run through all the rows, in steps of any fixed size.
  if (!reach.isRegular || !reach.isBounded || (dimensions == 1 && !reach.usesArguments)) return false;
  for (const Axis& axis : reach.axes) {
    if (axis.mover == Mover::Data || (axis.mover == Mover::GroupId && dimensions == 1)) continue;
    const bool isInnermost = &axis == &reach.axes.front() || axis.stride == arrangement.pixelBytes;
    const bool takesShorterRows =
        axis.stride < arrangement.rowBytes && !isInnermost && axis.stride * (axis.extent - 1) >= arrangement.rowBytes;
    const bool takesShorterSlices = axis.stride > arrangement.rowBytes && axis.stride < arrangement.sliceBytes &&
                                    axis.stride * (axis.extent - 1) >= arrangement.sliceBytes;
    if (takesShorterRows || takesShorterSlices) return true;
    for (const double level : {arrangement.rowBytes, arrangement.sliceBytes}) {
      if (axis.stride > level && std::fmod(axis.stride, level) != 0) return true;
    }
  }
  // Steps of several whole rows, with one run through them all, take the rows to be longer.
  const bool takesLongerRows = reach.usesArguments && reach.axes.size() == 2 && reach.axes[1].mover != Mover::GroupId &&
                               reach.axes[1].mover != Mover::Data && reach.axes[1].stride < arrangement.sliceBytes &&
                               reach.axes[0].stride < arrangement.rowBytes &&
                               reach.axes[0].stride * (reach.axes[0].extent - 1) >= 1.5 * arrangement.rowBytes;
  return takesLongerRows || axesOverlap(reach, true);
}

}  // namespace

bool Footprint::followsItems() const { return std::ranges::count(widest.axes, Mover::Id, &Axis::mover) > 0; }

bool Footprint::writesOverlap() const {
  const auto isPlainWrite = [](const Reach& reach) {
    return reach.access->writes && !reach.access->reads && reach.isRegular && reach.isCertain;
  };
  for (const Reach& reach : reaches) {
    if (!isPlainWrite(reach)) continue;
    // As out[i] and out[i + plane] do, where the plane is too short.
    const auto landsOnIt = [&](const Reach& other) {
      const bool isBeside = other.access->conditions == reach.access->conditions && other.centre >= reach.centre &&
                            other.access->offset != reach.access->offset;
      return isPlainWrite(other) && isBeside && other.usesArguments && other.lowest < reach.end &&
             isShiftOf(other, reach, 1);
    };
    if (axesOverlap(reach, false) || std::ranges::any_of(reaches, landsOnIt)) return true;
  }
  return false;
}

bool Footprint::stepsWithinItsGroup() const {
  constexpr double kLeastGroup = 8;
  const auto local = std::ranges::find(widest.axes, Mover::LocalId, &Axis::mover);
  if (!widest.isRegular || local == widest.axes.end() || local + 1 == widest.axes.end()) return false;
  const double items = local[1].stride / local->stride;
  return local[1].mover == Mover::Counter && items >= kLeastGroup && items < local->extent;
}

bool Footprint::readsPastItsWrites() const {
  double written = 0;
  for (const Reach& reach : reaches) {
    if (reach.access->writes) written = std::max(written, reach.isRegular && reach.isBounded ? reach.end : end);
  }
  return certainEnd > written;
}

bool Footprint::walksLinesOf(const Arrangement& matrix) const {
  constexpr double kBorder = 2;
  const double width = matrix.rowBytes / matrix.pixelBytes;
  const double height = matrix.bytes / matrix.rowBytes;
  const auto isLine = [&](const Reach& reach) {
    if (!reach.isRegular || reach.axes.size() != 1 || reach.axes[0].mover == Mover::Data) return false;
    const Axis& axis = reach.axes[0];
    const auto isAsLongAs = [&](double side) { return axis.extent <= side && axis.extent >= side - kBorder; };
    const bool isDiagonal = std::abs(axis.stride - matrix.rowBytes) == matrix.pixelBytes && width == height;
    return (axis.stride == matrix.pixelBytes && isAsLongAs(width)) ||
           ((axis.stride == matrix.rowBytes || isDiagonal) && isAsLongAs(height));
  };
  const bool crossesIt = end <= matrix.bytes && end - lowest >= matrix.bytes - kBorder * matrix.rowBytes;
  return isKnown() && std::min(width, height) > 2 * kBorder && crossesIt && std::ranges::all_of(reaches, isLine);
}

bool Footprint::isAskewIn(const Arrangement& arrangement, int dimensions) const {
  return arrangement.hasRows() && !walksLinesOf(arrangement) &&
         std::ranges::any_of(reaches, [&](const Reach& reach) { return isAskew(reach, arrangement, dimensions); });
}

std::vector<Footprint> footprintsOf(const Puzzle& puzzle, const std::vector<Reach>& reaches) {
  std::vector<Footprint> footprints(puzzle.buffers.size());
  for (const Reach& reach : reaches) {
    Footprint& footprint = footprints.at(reach.access->memory);
    footprint.isReached = true;
    footprint.isBounded &= reach.isBounded;
    footprint.isWritten |= reach.access->writes;
    footprint.usesArguments |= reach.usesArguments;
    footprint.reaches.push_back(reach);
    if (!reach.isCertain || !reach.isBounded) continue;
    footprint.certainLowest = std::min(footprint.certainLowest, reach.lowest);
    footprint.certainEnd = std::max(footprint.certainEnd, reach.end);
  }
  for (Footprint& footprint : footprints) {
    if (!footprint.reaches.empty()) addUp(footprint);
  }
  return footprints;
}

}  // namespace kiln::solving
