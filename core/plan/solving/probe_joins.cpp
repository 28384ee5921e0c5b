// Probe: makes one axis of the groups, work-items and rounds that run on into each other.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/plan/solving/probe.h"

namespace kiln::solving {
namespace {

bool hasDigits(const Reach& reach, int dimension) {
  return std::ranges::any_of(reach.axes, [&](const Axis& axis) {
    return axis.mover == Mover::LocalId && axis.index > dimension && axis.index % 3 == dimension;
  });
}

}  // namespace

// The last group may let in only its first few work-items, and so is not seen from the middle of a group.
void Probe::countPartGroups(Site& site, Reach& reach) {
  const std::vector<double> centre = valuesOf(site);
  for (Variable& variable : site.variables) {
    if (variable.mover != Mover::GroupId && variable.mover != Mover::Id) set(variable, 0);
  }
  for (Variable& group : site.variables) {
    if (group.mover != Mover::GroupId || !holdsAt(site, group, group.value)) continue;
    const double groups = furthest(site, group, lastOf(group)) + 1;
    const auto axis = std::ranges::find_if(
        reach.axes, [&](const Axis& one) { return one.mover == Mover::GroupId && one.index == group.index; });
    if (axis != reach.axes.end() && groups == axis->extent + 1) axis->extent = groups;
    if (axis != reach.axes.end() || groups != 2 || group.value != 0) continue;
    reach.axes.push_back({Mover::GroupId, group.index, std::abs(stepOf(site, group)), groups});
  }
  restore(site, centre);
}

// Whether the counter's loop starts at this id, as in `for (i = id; i < n; i += items)`.
bool Probe::stridesOver(const Variable& counter, const Variable& id) const {
  if (counter.mover != Mover::Counter || (id.mover != Mover::Id && id.mover != Mover::LocalId)) return false;
  const IndexOp op = id.mover == Mover::Id ? IndexOp::GlobalId : IndexOp::LocalId;
  return std::ranges::any_of(counter.loopTerms,
                             [&](TermId term) { return terms_[term].op == op && terms_[term].index == id.index; });
}

// The work-items and the rounds of such a loop make one axis, if each round starts where the last one ended.
void Probe::joinRounds(Site& site, Reach& reach) {
  for (Variable& counter : site.variables) {
    const auto id =
        std::ranges::find_if(site.variables, [&](const Variable& one) { return stridesOver(counter, one); });
    if (id == site.variables.end() || counter.isLost || hasDigits(reach, id->index)) continue;
    const auto own = std::ranges::find_if(
        reach.axes, [&](const Axis& axis) { return axis.mover == id->mover && axis.index == id->index; });
    if (own == reach.axes.end() || own->stride == 0) continue;
    const std::pair centre(id->value, counter.value);
    const double round = stepOf(site, counter);
    const double rangeBytes = own->stride * (lastOf(*id) + 1);
    // A plain `++j` from the id on goes over a triangle.
    const bool takesSteps = round > own->stride || counter.stepsByAnArgument;
    reach.retracesOthers |=
        id->mover == Mover::Id && runsToAFixedEnd(counter) && takesSteps && round < rangeBytes && site.usesArguments;
    if (round != rangeBytes) continue;
    reach.stridesOverRest |= id->mover == Mover::Id;
    if (id->mover == Mover::Id && !counter.stepsByTheRange) reach.groupBytes = round;
    double span = 0;
    for (const double sign : {1, -1}) {
      span += pushRounds(site, *id, counter, sign);
      set(*id, centre.first);
      set(counter, centre.second);
    }
    own->extent = span / own->stride + 1;
    std::erase_if(reach.axes,
                  [&](const Axis& axis) { return axis.mover == Mover::Counter && axis.index == counter.index; });
  }
}

// From the first item of the first group to the last of the last, with any rounds that were joined to the items.
double Probe::spanOfGroups(Site& site, std::size_t localId, const Reach& reach) {
  const std::vector<double> centre = valuesOf(site);
  double span = 0;
  for (const double sign : {1, -1}) {
    double furthest = pushGroup(site, localId, sign);
    for (Variable& counter : site.variables) {
      const auto isItsAxis = [&](const Axis& axis) {
        return axis.mover == Mover::Counter && axis.index == counter.index;
      };
      if (stridesOver(counter, site.variables[localId]) && !counter.isLost &&
          std::ranges::none_of(reach.axes, isItsAxis))
        furthest = pushRounds(site, site.variables[localId], counter, sign);
    }
    span += furthest;
    restore(site, centre);
  }
  return span;
}

// A group's items and the groups make one axis, if the groups leave no room between them.
void Probe::joinGroups(Site& site, Reach& reach) {
  for (std::size_t i = 0; i < site.variables.size(); ++i) {
    if (!site.variables[i].startsAPair || hasDigits(reach, site.variables[i].index)) continue;
    const auto axisOf = [&](const Variable& id) {
      return std::ranges::find_if(reach.axes,
                                  [&](const Axis& axis) { return axis.mover == id.mover && axis.index == id.index; });
    };
    const auto local = axisOf(site.variables[i]);
    const auto group = axisOf(site.variables[i + 1]);
    if (local == reach.axes.end() || local->stride == 0) continue;
    // Groups may read a halo of each other's, but each writes its own part.
    const double groupBytes = local->stride * local->extent;
    const double groupStride = group != reach.axes.end() ? group->stride : groupBytes;
    const bool readsAHalo = !site.access->writes && groupStride >= local->stride && groupStride < groupBytes;
    if (groupStride != groupBytes && !readsAHalo) continue;
    constexpr double kWidestHalo = 8;
    reach.isMostlyHalo |= groupStride * kWidestHalo < groupBytes;
    local->extent = spanOfGroups(site, i, reach) / local->stride + 1;
    local->mover = Mover::Id;
    if (group != reach.axes.end()) reach.groupBytes = std::exchange(group->stride, 0);
  }
  std::erase_if(reach.axes, [](const Axis& axis) { return axis.stride == 0; });
  std::ranges::stable_sort(reach.axes, {}, &Axis::stride);
}

}  // namespace kiln::solving
