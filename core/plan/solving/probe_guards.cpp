// Probe: how many work-items the kernel's own guards let in.
#include <algorithm>

#include "core/plan/solving/bisection.h"
#include "core/plan/solving/probe.h"

namespace kiln::solving {

std::optional<double> Probe::limitOf(const Bound& bound) {
  constexpr double kFarthestId = 1 << 30;
  for (const TermId term : bound.terms) values_[term] = 0;
  const int dimension = bound.dimension;
  const auto letsIn = [&](double group) {
    groupId_[dimension] = group;
    localId_[dimension] = 0;
    evaluate(bound.terms);
    return values_[bound.condition] != 0;
  };
  if (letsIn(kFarthestId)) return std::nullopt;
  return (lastHolding(0, kFarthestId, letsIn) + 1) * choice_.local[dimension];
}

std::optional<double> Probe::guardLimit(int dimension) {
  std::vector<std::pair<TermId, double>> limits;
  for (const Bound& bound : bounds_) {
    const std::optional<double> limit = bound.dimension == dimension ? limitOf(bound) : std::nullopt;
    if (limit) limits.emplace_back(bound.condition, *limit);
  }
  std::optional<double> widest;
  for (const Site& site : sites_) {
    std::optional<double> own;
    for (const auto& [condition, limit] : limits) {
      if (std::ranges::count(site.conditions, condition) > 0) own = std::min(own.value_or(limit), limit);
    }
    // A reduction writes a result for each group, however many there are. Its guard is on what it reads.
    const bool isShared = puzzle_.buffers[site.access->memory].isLocal();
    const auto isOwnId = [&](const Variable& id) { return id.mover == Mover::Id && id.index == dimension; };
    if (!own && !isShared && std::ranges::any_of(site.variables, isOwnId)) return std::nullopt;
    if (own) widest = std::max(widest.value_or(0), *own);
  }
  return widest;
}

bool Probe::readsBeyondTheRange() {
  for (const Bound& bound : bounds_) {
    const auto readsUnderIt = [&](const Site& site) {
      return puzzle_.buffers[site.access->memory].sizing == Sizing::Given && !site.access->writes &&
             std::ranges::count(site.conditions, bound.condition) > 0;
    };
    const auto isPlain = [&](TermId term) { return terms_[term].op != IndexOp::Counter; };
    if (!bound.usesArguments || !std::ranges::all_of(bound.terms, isPlain) || limitOf(bound)) continue;
    groupId_[bound.dimension] = 0;
    localId_[bound.dimension] = choice_.global[bound.dimension] - 1;
    evaluate(bound.terms);
    if (values_[bound.condition] == 0 && std::ranges::any_of(sites_, readsUnderIt)) return true;
  }
  return false;
}

double Probe::loosestGuard(int dimension) {
  double loosest = 0;
  for (const Bound& bound : bounds_) {
    if (bound.dimension == dimension && bound.usesArguments) loosest = std::max(loosest, limitOf(bound).value_or(0));
  }
  return loosest;
}

}  // namespace kiln::solving
