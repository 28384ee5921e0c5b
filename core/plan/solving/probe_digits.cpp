// Probe: ids that the kernel takes apart, as in `x = id % w` and `y = id / w`. Each digit moves like an id of its own.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/plan/solving/bisection.h"
#include "core/plan/solving/probe.h"

namespace kiln::solving {

// By how much `sum` grows with a local id, if it only adds up multiples of it. Else 0, or NaN.
double Probe::slopeOf(TermId sum, int dimension) const {
  const IndexTerm& term = terms_[sum];
  if (!varies_[sum]) return 0;
  switch (term.op) {
    case IndexOp::LocalId: return term.index == dimension ? 1 : 0;
    case IndexOp::GroupId:
    case IndexOp::Counter: return 0;
    case IndexOp::Add: return slopeOf(term.a, dimension) + slopeOf(term.b, dimension);
    case IndexOp::Multiply:
      if (!varies_[term.a]) return values_[term.a] * slopeOf(term.b, dimension);
      return varies_[term.b] ? NAN : values_[term.b] * slopeOf(term.a, dimension);
    default: return NAN;
  }
}

// The least value of `id` that `division` carries over into the next digit. It is 0 if the division is not of that id.
double Probe::placeOf(TermId division, const Variable& id) const {
  const IndexOp op = terms_[division].op;
  double place = values_[terms_[division].b];
  if (op == IndexOp::ShiftRight) place = std::exp2(place);
  if (op == IndexOp::BitAnd) place += 1;
  TermId whole = terms_[division].a;
  for (; terms_[whole].op == IndexOp::Truncate || isDivision(whole); whole = terms_[whole].a) {
    if (terms_[whole].op == IndexOp::Divide) place *= values_[terms_[whole].b];
    if (terms_[whole].op == IndexOp::ShiftRight) place *= std::exp2(values_[terms_[whole].b]);
  }
  if (id.mover == Mover::LocalId) {
    place /= slopeOf(whole, id.index);
    return std::fmod(place, 1) == 0 && std::fmod(choice_.local[id.index], place) == 0 ? place : 0;
  }
  const bool masksOtherBits = op == IndexOp::BitAnd && std::fmod(std::log2(place), 1) != 0;
  const bool isTheId = terms_[whole].op == IndexOp::GlobalId && terms_[whole].index == id.index;
  return id.mover == Mover::Id && isTheId && !masksOtherBits ? place : 0;
}

// The values of `id` at which a digit of it first changes: 1, w and w * h for `id % w`, `id / w % h` and `id / w / h`.
std::vector<double> Probe::placesOf(const std::vector<TermId>& divisions, const Variable& id) const {
  std::vector<double> places{1};
  for (const TermId division : divisions) {
    const double place = placeOf(division, id);
    if (place > 1 && std::ranges::count(places, place) == 0) places.push_back(place);
  }
  std::ranges::sort(places);
  return places;
}

// A condition on a digit lets in no single run of ids, so no bisection of the id finds its ends. This gives the digits
// of such an id, and none for any other variable.
std::vector<Probe::Digit> Probe::testedDigitsOf(const Site& site, Variable& id) {
  if (site.testedDivisions.empty() || placesOf(site.testedDivisions, id).size() == 1) return {};
  return digitsOf(site, id);
}

// The least first. None if it has only one, or if they do not nest.
std::vector<Probe::Digit> Probe::digitsOf(const Site& site, Variable& id) {
  if (site.testedDivisions.empty() && site.divisions.empty()) return {};
  std::vector<TermId> divisions = site.testedDivisions;
  divisions.insert(divisions.end(), site.divisions.begin(), site.divisions.end());
  std::vector<double> places = placesOf(divisions, id);
  const double count = lastOf(id) + 1;
  std::erase_if(places, [&](double place) { return place >= count; });
  std::vector<Digit> digits;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const bool isTop = i + 1 == places.size();
    if (!isTop && std::fmod(places[i + 1], places[i]) != 0) return {};
    const double next = isTop ? count : places[i + 1];
    digits.push_back({places[i], std::ceil(next / places[i]), id.index + 3 * static_cast<int>(i)});
  }
  return digits.size() > 1 ? digits : std::vector<Digit>{};
}

// The id's value once one digit has gone as far down (-1) or up (1) as the conditions allow. The id stays where it is.
double Probe::furthestAlong(Site& site, Variable& id, const Digit& digit, double sign) {
  const double start = id.value;
  const double present = std::fmod(std::floor(start / digit.place), digit.extent);
  const double stepsLeftInRange = std::floor((lastOf(id) - start) / digit.place);
  const double room = sign < 0 ? present : std::min(digit.extent - 1 - present, stepsLeftInRange);
  const auto holdsAfter = [&](double steps) { return holdsAt(site, id, start + sign * steps * digit.place); };
  const double steps = room == 0 || holdsAfter(room) ? room : lastHolding(0, room, holdsAfter);
  set(id, start);
  return start + sign * steps * digit.place;
}

// Looks for an inset that none of the usual starts lies in: each id or digit in turn goes where most conditions hold.
bool Probe::findStartByDigits(Site& site) {
  constexpr double kMostTries = 24;
  const auto countHolding = [&] {
    return std::ranges::count_if(site.conditions, [&](TermId condition) { return values_[condition] != 0; });
  };
  holdsAtShares(site, [](const Variable&) { return 0.0; });
  for (Variable& id : site.variables) {
    std::vector<Digit> digits = testedDigitsOf(site, id);
    const bool canBeScanned = id.mover == Mover::Id || (id.mover == Mover::Counter && lastOf(id) < kWild);
    if (digits.empty() && canBeScanned) digits = {{1, lastOf(id) + 1}};
    for (const Digit& digit : digits) {
      const double start = id.value;
      double best = start;
      auto most = countHolding();
      const double stride = std::ceil(digit.extent / kMostTries);
      for (int attempt = 1; attempt * stride < digit.extent; ++attempt) {
        const double value = std::min(start + attempt * stride * digit.place, lastOf(id));
        if (holdsAt(site, id, value)) return true;
        if (countHolding() <= most) continue;
        most = countHolding();
        best = id.value;
      }
      holdsAt(site, id, best);
    }
  }
  return false;
}

// It leaves each digit in the middle of what the conditions allow.
void Probe::measureByDigits(Site& site, Variable& id, std::vector<Digit> digits, Reach& reach) {
  for (Digit& digit : std::views::reverse(digits)) {
    const double start = id.value;
    const double first = furthestAlong(site, id, digit, -1);
    const double steps = (furthestAlong(site, id, digit, 1) - first) / digit.place;
    digit.extent = steps + 1;
    if (!holdsAt(site, id, first + std::floor(steps / 2) * digit.place)) set(id, start);
  }
  const double middle = id.value;
  for (const Digit& digit : digits) addAxis(site, id, digit, reach);
  set(id, middle);
}

// Guards on `id / 8` and on `id % 8` let in no single run of ids, so each digit is raised by itself.
void Probe::raiseByDigits(Site& site, Variable& id) {
  double room = lastOf(id) + 1;
  const std::vector<double> places = placesOf(site.divisions, id);
  for (const double place : std::views::reverse(places)) {
    const double start = id.value;
    const auto holdsAfter = [&](double steps) {
      return start + steps * place <= lastOf(id) && holdsAt(site, id, start + steps * place);
    };
    set(id, start + place * lastHolding(0, std::ceil(room / place), holdsAfter));
    room = place;
  }
}

}  // namespace kiln::solving
