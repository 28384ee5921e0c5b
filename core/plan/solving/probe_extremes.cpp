// Probe: the least and the greatest offset of an access.
#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "core/plan/solving/probe.h"

namespace kiln::solving {

// Moves one variable to where the offset times `sign` is greatest, and returns that.
double Probe::push(Site& site, Variable& variable, double sign, double best) {
  if (variable.isLost) return best;
  double bestValue = variable.value;
  const double last = lastOf(variable);
  const auto attempt = [&](double value) {
    if (value < 0 || value > last || !holdsAt(site, variable, value)) return;
    if (sign * values_[site.access->offset] <= best) return;
    best = sign * values_[site.access->offset];
    bestValue = value;
  };
  const double top = furthest(site, variable, last);
  attempt(furthest(site, variable, 0));
  attempt(top);
  // `i % n` is greatest just before it starts again.
  for (const TermId remainder : site.remainders) {
    holdsAt(site, variable, top);
    const double left = values_[remainder];
    attempt(top - left);
    attempt(top - left - 1);
  }
  const std::vector<Digit> digits = digitsOf(site, variable);
  for (const Digit& digit : std::views::reverse(digits)) {
    for (const double way : {-1, 1}) {
      set(variable, bestValue);
      attempt(furthestAlong(site, variable, digit, way));
    }
  }
  set(variable, bestValue);
  return best;
}

// The last group may be let in only in part. So the local id gives way, the group moves, and the local id follows.
// Returns the greatest offset times `sign`, and leaves both there.
double Probe::pushGroup(Site& site, std::size_t localId, double sign) {
  Variable& local = site.variables[localId];
  constexpr double kNone = -1e300;
  push(site, local, -sign, kNone);
  push(site, site.variables[localId + 1], sign, kNone);
  return push(site, local, sign, kNone);
}

// Only the first few work-items may have a last round. So the id gives way, as in `pushGroup`.
double Probe::pushRounds(Site& site, Variable& id, Variable& counter, double sign) {
  constexpr double kNone = -1e300;
  push(site, id, -sign, kNone);
  push(site, counter, sign, kNone);
  return push(site, id, sign, kNone);
}

// Raises each variable in turn, from the least offset. Returns the greatest.
double Probe::pushInOrder(Site& site, const std::vector<Variable*>& order) {
  constexpr double kNone = -1e300;
  for (Variable& variable : site.variables) push(site, variable, -1, kNone);
  double best = kNone;
  for (Variable* variable : order) {
    if (variable->mover == Mover::LocalId) raiseByDigits(site, *variable);
    evaluate(site.terms);
    best = std::max(best, push(site, *variable, 1, values_[site.access->offset]));
  }
  return best;
}

// In `tile * 32 + lane < n`, a lane that has moved first keeps the tile from the last one. Returns the greatest offset.
double Probe::pushCoarsestFirst(Site& site) {
  std::vector<Variable*> order;
  std::map<const Variable*, double> steps;
  for (Variable& variable : site.variables) {
    steps[&variable] = std::abs(stepOf(site, variable));
    order.push_back(&variable);
  }
  std::ranges::stable_sort(order, std::greater(), [&](const Variable* variable) { return steps.at(variable); });
  const double best = pushInOrder(site, order);
  // One step of a local id with several digits says little of how far it goes.
  const auto localId = std::ranges::find(order, Mover::LocalId, &Variable::mover);
  if (localId == order.end() || site.divisions.empty()) return best;
  std::ranges::stable_partition(order, [](const Variable* variable) { return variable->mover != Mover::Counter; });
  return std::max(best, pushInOrder(site, order));
}

double Probe::extreme(Site& site, double sign) {
  evaluate(site.terms);
  double best = sign * values_[site.access->offset];
  const std::vector<double> centre = valuesOf(site);
  const double atCentre = best;
  for (std::size_t i = 0; i < site.variables.size(); ++i) {
    if (site.variables[i].startsAPair) best = pushGroup(site, i, sign);
  }
  for (Variable& counter : site.variables) {
    for (Variable& id : site.variables) {
      if (stridesOver(counter, id) && !counter.isLost) best = pushRounds(site, id, counter, sign);
    }
  }
  // The second round is for a variable that had to wait for another, as in a triangle.
  for (int round = 0; round < (site.conditions.empty() ? 1 : 2); ++round) {
    for (Variable& variable : site.variables) best = push(site, variable, sign, best);
  }
  if (sign > 0 && site.tiesVariables) best = std::max(best, pushCoarsestFirst(site));
  restore(site, centre);
  return sign * std::max(best, atCentre);
}

}  // namespace kiln::solving
