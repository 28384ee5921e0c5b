#include "core/plan/solving/probe.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/plan/solving/bisection.h"

namespace kiln::solving {
namespace {

// Digits of a local id that run on into each other, as in `tile[i / 16][i % 16]`, are one axis after all.
void joinDigits(std::vector<Axis>& axes, std::size_t first) {
  for (std::size_t i = first + 1; i < axes.size();) {
    if (axes[i].stride != axes[i - 1].stride * axes[i - 1].extent) {
      ++i;
      continue;
    }
    axes[i - 1].extent *= axes[i].extent;
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace

void Probe::evaluate(const std::vector<TermId>& terms) {
  work_ += terms.size() + 1;
  for (const TermId id : terms) {
    const IndexTerm& term = terms_[id];
    double& value = values_[id];
    switch (term.op) {
      case IndexOp::Constant: value = term.value; break;
      case IndexOp::GlobalSize: value = choice_.global[term.index]; break;
      case IndexOp::LocalSize: value = choice_.local[term.index]; break;
      case IndexOp::GroupCount: value = std::ceil(choice_.global[term.index] / choice_.local[term.index]); break;
      case IndexOp::GlobalId: value = groupId_[term.index] * choice_.local[term.index] + localId_[term.index]; break;
      case IndexOp::LocalId: value = localId_[term.index]; break;
      case IndexOp::GroupId: value = groupId_[term.index]; break;
      case IndexOp::Argument:
      case IndexOp::Counter:
      case IndexOp::Data: break;
      case IndexOp::Add: value = values_[term.a] + values_[term.b]; break;
      case IndexOp::Multiply: value = values_[term.a] * values_[term.b]; break;
      default:
        value = applyIndexOp(term.op, values_[term.a], values_[std::max(term.b, 0)], values_[std::max(term.c, 0)]);
    }
  }
}

std::optional<Choice> Probe::load(Choice choice) {
  for (std::size_t i = 0; i < choice.numbers.size(); ++i) values_[puzzle_.parameters[i].term] = choice.numbers[i];
  choice_ = choice;
  for (int dimension = 0; dimension < 3; ++dimension) {
    if (choice.global[dimension] == 0) choice_.global[dimension] = puzzle_.first.global[dimension];
  }
  evaluate(uniformTerms_);
  if (choice_.global == choice.global) return choice;
  for (int dimension = 0; dimension < 3; ++dimension) {
    if (choice.global[dimension] != 0) continue;
    const std::optional<double> limit = guardLimit(dimension);
    if (!limit) return std::nullopt;
    choice.global[dimension] = std::ceil(*limit / choice.local[dimension]) * choice.local[dimension];
  }
  return load(choice);
}

void Probe::set(Variable& variable, double value) {
  variable.value = value;
  switch (variable.mover) {
    case Mover::Id:
      groupId_[variable.index] = 0;
      localId_[variable.index] = value;
      break;
    case Mover::LocalId: localId_[variable.index] = value; break;
    case Mover::GroupId: groupId_[variable.index] = value; break;
    default: values_[variable.index] = value;
  }
}

std::vector<double> Probe::valuesOf(const Site& site) {
  std::vector<double> values;
  std::ranges::transform(site.variables, std::back_inserter(values), &Variable::value);
  return values;
}

void Probe::restore(Site& site, const std::vector<double>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) set(site.variables[i], values[i]);
}

// It leaves the variable at `value`, and the site's terms evaluated there.
bool Probe::holdsAt(Site& site, Variable& variable, double value) {
  set(variable, value);
  evaluate(site.terms);
  return std::ranges::all_of(site.conditions, [&](TermId condition) { return values_[condition] != 0; });
}

double Probe::offsetAt(Site& site, Variable& variable, double value) {
  holdsAt(site, variable, value);
  return values_[site.access->offset];
}

// By how many bytes the offset moves as the variable does. The variable is left where it was.
double Probe::stepOf(Site& site, Variable& variable, double by) {
  const double start = variable.value;
  const double next = offsetAt(site, variable, start + by);
  return next - offsetAt(site, variable, start);
}

// The greatest value that it can have, whatever the conditions inside its loop.
double Probe::lastOf(Variable& variable) {
  switch (variable.mover) {
    case Mover::Id: return choice_.global[variable.index] - 1;
    case Mover::LocalId: return choice_.local[variable.index] - 1;
    case Mover::GroupId: return std::ceil(choice_.global[variable.index] / choice_.local[variable.index]) - 1;
    case Mover::Data: return terms_[variable.index].value;
    case Mover::Counter: break;
  }
  if (variable.loopCondition == kNoTerm) return kWild;
  const auto runs = [&](double round) {
    values_[variable.index] = round;
    evaluate(variable.loopTerms);
    return values_[variable.loopCondition] != 0;
  };
  if (!runs(variable.knownLast) || runs(variable.knownLast + 1)) {
    double beyond = 1;
    while (beyond < kWild && runs(beyond)) beyond *= 2;
    variable.knownLast = beyond >= kWild ? kWild : lastHolding(std::floor(beyond / 2), beyond, runs);
  }
  values_[variable.index] = variable.value;
  return variable.knownLast;
}

// How far towards `target` the variable can go from where it is. It stays where it is.
double Probe::furthest(Site& site, Variable& variable, double target) {
  const double start = variable.value;
  const auto holds = [&](double value) { return holdsAt(site, variable, value); };
  const double found = target == start || holds(target) ? target : lastHolding(start, target, holds);
  set(variable, start);
  return found;
}

// In place of a share: the second value.
constexpr double kSecond = -1;

// Puts each variable at its share of its range, and says whether the site's conditions hold there.
bool Probe::holdsAtShares(Site& site, const std::function<double(const Variable&)>& shareOf) {
  for (Variable& variable : site.variables) {
    const double share = shareOf(variable);
    const double last = share == 0 ? 0 : lastOf(variable);
    set(variable, share == kSecond || last == kWild ? std::min(last, 1.0) : std::floor(share * last));
  }
  Variable none{Mover::GroupId, 0};
  Variable& any = site.variables.empty() ? none : site.variables.front();
  return holdsAt(site, any, any.value);
}

// As `id == n + 1` is met by one work-item, anywhere in the range. The variable is left there, or else at 0.
bool Probe::meetsAnEquation(Site& site, Variable& variable) {
  for (const TermId condition : site.conditions) {
    const IndexTerm& test = terms_[condition];
    if (test.op != IndexOp::Equal) continue;
    const auto gapAt = [&](double value) {
      holdsAt(site, variable, value);
      return values_[test.b] - values_[test.a];
    };
    const double atOne = gapAt(1);
    const double atZero = gapAt(0);
    const double root = atZero / (atZero - atOne);
    if (root > 0 && root <= lastOf(variable) && std::fmod(root, 1) == 0 && holdsAt(site, variable, root)) return true;
    set(variable, 0);
  }
  return false;
}

bool Probe::findStart(Site& site) {
  // Shares of each variable's range: for ids, for local ids, and for the rest.
  constexpr std::array<std::array<double, 3>, 10> kStarts{
      {{0.5, 0.5, 0},
       {0.5, 0, 0},
       {0, 0, 0},
       {0.5, 0.5, 0.5},
       {0.5, 0.5, 1},
       {1, 1, 0},
       {kSecond, kSecond, 0},
       {0.5, 1, 0},
       {0.05, 0.5, kSecond},
       // The middle of a flattened grid is the start of a row, and so on its border.
       {0.5413, 0.5, 0}}};
  groupId_ = localId_ = {};
  const auto isId = [](const Variable& variable) {
    return variable.mover != Mover::Counter && variable.mover != Mover::Data;
  };
  for (const std::array<double, 3>& shares : kStarts) {
    const auto shareOf = [&](const Variable& variable) {
      if (!isId(variable)) return shares[2];
      return variable.mover == Mover::LocalId ? shares[1] : shares[0];
    };
    if (holdsAtShares(site, shareOf)) return true;
  }
  // A kernel over all pairs leaves out the diagonal, where all of those lie.
  for (const int further : {0, 1}) {
    const auto shareOf = [&](const Variable& variable) {
      if (!isId(variable)) return 0.0;
      return variable.index == further ? 0.7 : 0.3;
    };
    if (puzzle_.dimensions > 1 && holdsAtShares(site, shareOf)) return true;
  }
  if (findStartByDigits(site)) return true;
  holdsAtShares(site, [](const Variable&) { return 0.0; });
  return std::ranges::any_of(site.variables, [&](Variable& variable) { return meetsAnEquation(site, variable); });
}

// The variable stands in the middle of the digit's range, and is left there.
void Probe::addAxis(Site& site, Variable& variable, const Digit& digit, Reach& reach) {
  const double middle = variable.value;
  const double steps = digit.extent - 1;
  const double first = middle - std::floor(steps / 2) * digit.place;
  const double span = offsetAt(site, variable, first + steps * digit.place) - offsetAt(site, variable, first);
  constexpr double kFewSteps = 16;
  if (variable.mover == Mover::Id && digit.place == 1 && steps > kFewSteps && span != 0 && !reach.usesFractions) {
    const double pastTheMiddle = offsetAt(site, variable, first + std::ceil(0.55 * steps));
    reach.isMostlyClamped |= pastTheMiddle == offsetAt(site, variable, first + steps) &&
                             pastTheMiddle == offsetAt(site, variable, first + steps - 1);
  }
  const double step = offsetAt(site, variable, middle + digit.place) - offsetAt(site, variable, middle);
  constexpr double kFarBytes = 1 << 22;
  const bool isOpenEnded = variable.mover == Mover::Counter || variable.mover == Mover::Data;
  variable.isLost = isOpenEnded && steps >= kWild / 2 && std::abs(span) > kFarBytes;
  reach.isBounded &= !variable.isLost;
  reach.runsTooLong |= variable.isLost && variable.loopCondition != kNoTerm && site.isCertain;
  if (steps == 0 || variable.isLost) return;

  // A clamp takes a few steps off the ends.
  const double stepsSeen = step == 0 ? 0 : span / step;
  const bool isEven = (span == 0 && step == 0) || (stepsSeen <= steps && stepsSeen > 0.4 * steps);
  reach.isRegular &= isEven;
  reach.axes.push_back({variable.mover, digit.index, std::abs(isEven ? step : span / steps),
                        isEven && step != 0 ? std::floor(stepsSeen) + 1 : digit.extent, span < 0});
}

bool Probe::runsToAFixedEnd(const Variable& counter) const {
  if (counter.loopCondition == kNoTerm) return false;
  const TermId end = terms_[counter.loopCondition].b;
  return end != kNoTerm && !varies_[end];
}

// A loop over a work-item's own share may well run once, and a group may be the only one.
bool Probe::shouldVary(Site& site, Variable& variable) {
  const bool isPlainLoop = runsToAFixedEnd(variable) && !variable.stepsByTheRange;
  return (variable.mover == Mover::Id || isPlainLoop) && stepOf(site, variable) != 0;
}

// It leaves an id in the middle of what the conditions allow, where clamps and borders do not bend the index.
void Probe::measure(Site& site, Variable& variable, Reach& reach) {
  if (const std::vector<Digit> tested = testedDigitsOf(site, variable); !tested.empty()) {
    const std::size_t firstAxis = reach.axes.size();
    measureByDigits(site, variable, tested, reach);
    if (variable.mover == Mover::LocalId) joinDigits(reach.axes, firstAxis);
    return;
  }
  const double start = variable.value;
  const double first = furthest(site, variable, 0);
  const double last = furthest(site, variable, lastOf(variable));
  reach.hasIdleVariable |= first == last && shouldVary(site, variable);
  reach.runsTooLong |= variable.stepsByAnArgument && last == kWild;
  std::vector<double> places = placesOf(site.divisions, variable);
  // As `x >> 5` is over fewer than 32 work-items.
  reach.hasIdleVariable |= variable.mover == Mover::Id && places.size() == 2 && places[1] > last &&
                           offsetAt(site, variable, last) == offsetAt(site, variable, start);
  std::erase_if(places, [&](double place) { return place > 1 && (first > 0 || place > last); });

  std::vector<Digit> digits;
  double middle = first;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double next = i + 1 < places.size() ? places[i + 1] : last - first + 1;
    digits.push_back({places[i], std::ceil(next / places[i]), variable.index + 3 * static_cast<int>(i)});
    middle += std::floor((digits.back().extent - 1) / 2) * places[i];
    reach.isRegular &= std::fmod(next, places[i]) == 0 || i + 1 == places.size();
  }
  set(variable, middle);
  const std::size_t firstAxis = reach.axes.size();
  for (const Digit& digit : digits) addAxis(site, variable, digit, reach);
  if (variable.mover == Mover::LocalId) joinDigits(reach.axes, firstAxis);
  if (last == kWild || !holdsAt(site, variable, middle)) set(variable, start);
}

std::vector<std::vector<Axis>> Probe::stridesIn(int memory) {
  std::vector<std::vector<Axis>> found;
  for (Site& site : sites_) {
    if (site.access->memory != memory) continue;
    std::vector<Axis>& axes = found.emplace_back();
    // Not at 0, where a clamp would hide the first step.
    for (Variable& variable : site.variables) set(variable, 1);
    bool followsItsLocalId = false;
    for (Variable& variable : site.variables) {
      if (std::exchange(followsItsLocalId, variable.startsAPair) || variable.mover == Mover::Data) continue;
      for (const double place : placesOf(site.divisions, variable))
        axes.push_back({variable.mover, variable.index, std::abs(stepOf(site, variable, place))});
    }
  }
  return found;
}

bool Probe::pilesUp(const Site& site, const Reach& reach) const {
  const auto zeroesAnId = [&](TermId product) {
    const IndexTerm& term = terms_[product];
    const TermId factor = varies_[std::max(term.a, 0)] ? term.b : term.a;
    return term.op == IndexOp::Multiply && terms_[factor].op == IndexOp::Argument && values_[factor] == 0;
  };
  return site.access->writes && !site.access->reads && site.usesIds && std::ranges::none_of(reach.axes, &Axis::isId) &&
         !reach.hasIdleVariable && std::ranges::any_of(site.terms, zeroesAnId);
}

std::vector<Reach> Probe::reaches() {
  std::vector<Reach> found;
  for (Site& site : sites_) {
    if (!findStart(site)) continue;
    Reach& reach = found.emplace_back(Reach{site, site.access});
    reach.usesFractions =
        std::ranges::any_of(site.fixedTerms, [&](TermId term) { return std::fmod(values_[term], 1) != 0; });
    reach.isRegular = !reach.usesFractions;
    reach.isRepeated = isRepeated(site);
    for (Variable& variable : site.variables) measure(site, variable, reach);
    if (site.cutsLastGroup) countPartGroups(site, reach);
    joinRounds(site, reach);
    joinGroups(site, reach);
    reach.pilesUp = pilesUp(site, reach);
    evaluate(site.terms);
    reach.centre = values_[site.access->offset];
    reach.lowest = extreme(site, -1);
    reach.end = extreme(site, 1) + static_cast<double>(site.access->bytes);
  }
  return found;
}

}  // namespace kiln::solving
