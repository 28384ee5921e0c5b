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

bool hasDigits(const Reach& reach, int dimension) {
  return std::ranges::any_of(reach.axes, [&](const Axis& axis) {
    return axis.mover == Mover::LocalId && axis.index > dimension && axis.index % 3 == dimension;
  });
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
  if (variable.mover != Mover::Id && !isPlainLoop) return false;
  const double start = variable.value;
  const double next = offsetAt(site, variable, start + 1);
  return next != offsetAt(site, variable, start);
}

// It leaves an id in the middle of what the conditions allow, where clamps and borders do not bend the index.
void Probe::measure(Site& site, Variable& variable, Reach& reach) {
  const double start = variable.value;
  const double first = furthest(site, variable, 0);
  const double last = furthest(site, variable, lastOf(variable));
  reach.hasIdleVariable |= first == last && shouldVary(site, variable);
  std::vector<double> places = placesOf(site, variable);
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
    const double stride = offsetAt(site, group, 1) - offsetAt(site, group, 0);
    set(group, 0);
    reach.axes.push_back({Mover::GroupId, group.index, std::abs(stride), groups});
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
    const double round = offsetAt(site, counter, centre.second + 1) - offsetAt(site, counter, centre.second);
    const double rangeBytes = own->stride * (lastOf(*id) + 1);
    reach.retracesOthers |= id->mover == Mover::Id && runsToAFixedEnd(counter) && round > own->stride &&
                            round < rangeBytes && site.usesArguments;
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
      for (const double place : placesOf(site, variable)) {
        const double next = offsetAt(site, variable, 1 + place);
        axes.push_back({variable.mover, variable.index, std::abs(next - offsetAt(site, variable, 1))});
      }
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
    Reach& reach = found.emplace_back(Reach{site.access, site.isCertain});
    reach.usesArguments = site.usesArguments;
    reach.usesPosition = site.usesPosition;
    reach.tiesVariables = site.tiesVariables;
    reach.usesGroupId = site.usesGroupId;
    reach.usesLocalId = site.usesLocalId;
    reach.usesCounters = site.usesCounters;
    reach.usesIds = site.usesIds;
    reach.cutsLastGroup = site.cutsLastGroup;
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
