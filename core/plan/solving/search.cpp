#include "core/plan/solving/search.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <random>

#include "core/plan/solving/candidates.h"

namespace kiln::solving {
namespace {

// Descends from a few starts, by one change at a time or a few that belong together.
class Search {
public:
  explicit Search(const Puzzle& puzzle) : puzzle_(puzzle), probe_(puzzle) {
    for (std::size_t i = 0; i < puzzle.parameters.size(); ++i) {
      const Parameter& parameter = puzzle.parameters[i];
      if (parameter.isOpen && probe_.shapesAccesses(parameter.term)) open_.push_back(i);
    }
  }

  void run(Solution& solution) {
    const std::optional<Choice> hosts = launchOfTheHost();
    solution.isTheHostsLaunch = hosts.has_value();
    const Choice best = hosts ? *hosts : bestChoice();
    solution.best = assess(puzzle_, probe_, best).value();
    for (int dimension = 0; dimension < puzzle_.dimensions; ++dimension)
      solution.rangeFollowsGuards &= probe_.guardLimit(dimension).has_value();
    solution.rival = rivalOf(best, solution.best.misfit);
    for (std::size_t i = 0; i < puzzle_.parameters.size(); ++i) appraise(solution, i);
    if (!hosts) appraiseRanges(solution);
  }

private:
  static constexpr double kLeastGain = 0.01;
  static constexpr double kPerfect = 0.3;  // a misfit below this is next to none
  static constexpr double kRefused = 1e9;
  static constexpr std::size_t kMostWork = 60'000'000;  // terms evaluated; a few tenths of a second

  Choice withHostValues(Choice choice) const {
    for (std::size_t i = 0; i < choice.numbers.size(); ++i)
      choice.numbers[i] = puzzle_.parameters[i].hostValue.value_or(choice.numbers[i]);
    return choice;
  }

  std::optional<Choice> launchOfTheHost() {
    if (!puzzle_.hostGlobal) return std::nullopt;
    Choice choice = withHostValues(plainestArrangements(puzzle_.first));
    choice.global = *puzzle_.hostGlobal;
    choice.local = *puzzle_.hostLocal;
    const std::optional<Assessment> hosts = assess(puzzle_, probe_, choice);
    if (!hosts) return std::nullopt;
    // With no data of the user's, Kiln's own picture is the better thing to see, as long as the kernel suits it.
    const bool isWanted = puzzle_.hasGivenBuffer() || assess(puzzle_, probe_, puzzle_.first).value().misfit > 1;
    return isWanted && suitsGivenBuffers(puzzle_, *hosts) ? std::optional(choice) : std::nullopt;
  }

  Choice plainestArrangements(Choice choice) const {
    for (std::size_t i = 0; i < puzzle_.buffers.size(); ++i) {
      const std::vector<Arrangement>& ways = puzzle_.buffers[i].arrangements;
      choice.arrangements[i] = std::ranges::min_element(ways, {}, &Arrangement::cost) - ways.begin();
    }
    return choice;
  }

  Choice bestChoice() {
    // A smaller range would hide the kernel's fault. Only an input with a border of its own can excuse it.
    const Assessment first = assess(puzzle_, probe_, puzzle_.first).value();
    const auto isUnknownSize = [&](std::size_t i) {
      return puzzle_.parameters[i].isDefault && puzzle_.parameters[i].mayBeASide;
    };
    if (merelyOverruns(puzzle_, first) && std::ranges::none_of(open_, isUnknownSize)) {
      leader_ = puzzle_.first;
      varyPadding();
      return assess(puzzle_, probe_, leader_).value().misfit < kPerfect ? leader_ : puzzle_.first;
    }
    Choice best = puzzle_.first;
    for (const Choice& start : starts()) {
      // No start could make up for its own departure from the first choice.
      if (fitsWell(best) || probe_.work() > kMostWork) break;
      for (const bool rangeFirst : {true, false}) {
        const Choice found = descendFrom(start, rangeFirst);
        if (costOf(found) < costOf(best) - kLeastGain) best = found;
      }
    }
    // What names suggest may well be right although it fits loosely, so a merely better fit does not replace it.
    const Assessment found = assess(puzzle_, probe_, best).value();
    const bool isClearGain = found.cost() < first.cost() - 0.2;
    const bool isConvincing =
        found.misfit < kPerfect || isPlainlyWrong(puzzle_, first) || changesOnlyDefaults(found.choice);
    return isClearGain && isConvincing ? best : puzzle_.first;
  }

  bool changesOnlyDefaults(Choice choice) const {
    for (const std::size_t i : open_) {
      if (puzzle_.parameters[i].isDefault) choice.numbers[i] = puzzle_.first.numbers[i];
    }
    return choice == puzzle_.first;
  }

  bool fitsWell(const Choice& choice) {
    const std::optional<Assessment> assessment = assess(puzzle_, probe_, choice);
    return assessment && assessment->misfit + assessment->oddness < 0.1 &&
           (assessment->departure < 0.7 || probe_.work() > kMostWork / 8);
  }

  double costOf(const Choice& choice) {
    if (const auto known = costs_.find(choice); known != costs_.end()) return known->second;
    if (probe_.work() > kMostWork && !costs_.empty()) return kRefused;
    const std::optional<Assessment> assessment = assess(puzzle_, probe_, choice);
    return costs_[choice] = assessment ? assessment->cost() : kRefused;
  }

  // With each guarded side of the range following its guard.
  Choice followingGuards(Choice choice) {
    if (!puzzle_.globalIsOpen || !probe_.load(choice)) return choice;
    for (int dimension = 0; dimension < puzzle_.dimensions; ++dimension) {
      if (probe_.guardLimit(dimension)) choice.global[dimension] = 0;
    }
    return choice;
  }

  // Arguments such as "n, c, h, w" mostly stand side by side, in the order of an array's axes or in its reverse.
  void addStartsInOrderOfAxes(const Choice& from, std::vector<Choice>& starts) {
    std::vector<std::size_t> sides;
    for (std::size_t i = 0; i < puzzle_.parameters.size(); ++i) {
      if (puzzle_.parameters[i].mayBeASide) sides.push_back(i);
    }
    std::set<std::vector<double>> orders;
    for (const Buffer& buffer : puzzle_.buffers) {
      // A batch of one, or a square, needs one argument less.
      for (auto first = buffer.axes.begin(); buffer.axes.end() - first > 1 && first - buffer.axes.begin() < 2;
           ++first) {
        std::vector<double> order(first, buffer.axes.end());
        orders.insert({order, {order.rbegin(), order.rend()}});
        if (order.size() > 2 && order.back() == order.end()[-2]) orders.emplace(order.begin(), order.end() - 1);
      }
    }
    std::vector<Choice> dealt;
    for (const std::vector<double>& order : orders) {
      for (std::size_t first = 0; first + order.size() <= sides.size(); ++first) {
        Choice& choice = dealt.emplace_back(from);
        for (std::size_t i = 0; i < order.size(); ++i) choice.numbers[sides[first + i]] = order[i];
      }
    }
    constexpr std::size_t kMostKept = 4;
    std::ranges::stable_sort(dealt, {}, [&](const Choice& choice) { return costOf(choice); });
    dealt.resize(std::min(dealt.size(), kMostKept));
    starts.insert(starts.begin(), dealt.begin(), dealt.end());
  }

  // A grid is often kept with one cell more all round than its sides say, as in `x + (width + 2) * y`.
  void addStartInsideAHalo(const Choice& from, std::vector<Choice>& starts) {
    const std::vector<IndexTerm>& terms = puzzle_.model.terms;
    const auto isTwo = [&](TermId term) { return terms[term].op == IndexOp::Constant && terms[term].value == 2; };
    const auto isSide = [&](TermId term) { return terms[term].op == IndexOp::Argument || terms[term].op == IndexOp::GlobalSize; };
    const auto widensASide = [&](const IndexTerm& sum) {
      return sum.op == IndexOp::Add && ((isTwo(sum.a) && isSide(sum.b)) || (isTwo(sum.b) && isSide(sum.a)));
    };
    const auto grid = std::ranges::find(puzzle_.buffers, puzzle_.dimensions, [](const Buffer& buffer) { return std::ssize(buffer.axes); });
    if (std::ranges::none_of(terms, widensASide) || grid == puzzle_.buffers.end() || std::ranges::min(grid->axes) <= 2) return;
    Choice inside = from;
    for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension) {
      if (inside.global[dimension] != 0) inside.global[dimension] = grid->axes.rbegin()[dimension] - 2;
    }
    std::vector<double> sides = grid->axes;
    do {
      auto side = sides.rbegin();
      for (const std::size_t i : open_) {
        if (puzzle_.parameters[i].mayBeASide && side != sides.rend()) inside.numbers[i] = *side++ - 2;
      }
      starts.insert(starts.begin(), inside);
      std::ranges::reverse(sides);
    } while (sides != grid->axes);
  }

  std::vector<Choice> starts() {
    const Choice plainest = plainestArrangements(followingGuards(puzzle_.first));
    std::vector<Choice> all{plainest, puzzle_.first};
    if (withHostValues(plainest) != plainest) all.push_back(withHostValues(plainest));
    addStartsInOrderOfAxes(plainest, all);
    addStartInsideAHalo(plainest, all);
    for (const double side : sidesOf(puzzle_)) {
      Choice square = plainest;
      for (const std::size_t i : open_) square.numbers[i] = side;
      for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension) {
        if (square.global[dimension] != 0) square.global[dimension] = side;
      }
      all.push_back(square);
    }
    // Several unknown sides seldom fall into place one at a time, so a few more starts deal them out at random.
    constexpr int kDeals = 24;
    const Candidates known = sidesOf(puzzle_);
    const std::vector<double> sides(known.begin(), known.end());
    std::minstd_rand random(1);
    for (int deal = 0; deal < kDeals && !open_.empty() && !sides.empty(); ++deal) {
      Choice dealt = plainest;
      for (const std::size_t i : open_) {
        if (puzzle_.parameters[i].mayBeASide) dealt.numbers[i] = sides[random() % sides.size()];
      }
      for (int dimension = puzzle_.dimensionsOfImage; dimension < puzzle_.dimensions && puzzle_.globalIsOpen;
           ++dimension) {
        if (dealt.global[dimension] != 0) dealt.global[dimension] = sides[random() % sides.size()];
      }
      all.push_back(dealt);
    }
    return all;
  }

  void consider(const Choice& choice) {
    if (costOf(choice) < costOf(leader_) - kLeastGain) leader_ = choice;
  }

  void varyNumbers() {
    for (const std::size_t i : open_) {
      Choice choice = leader_;
      for (const double number : candidatesForNumbers(puzzle_, resolved(leader_))) {
        choice.numbers[i] = number;
        // A radius or a pitch of 0 fits anything.
        const Parameter& parameter = puzzle_.parameters[i];
        if (number > 0 || (parameter.mayBeASide && !probe_.scalesOrBounds(parameter.term))) consider(choice);
      }
    }
  }

  // An unknown number starts at 1, which as an offset or a switch may be what moves an index out.
  void varyShifts() {
    for (const std::size_t i : open_) {
      if (!puzzle_.parameters[i].isDefault || leader_.numbers[i] != 1) continue;
      Choice choice = leader_;
      choice.numbers[i] = 0;
      consider(choice);
    }
  }

  void varyGlobal() {
    for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension) {
      Choice choice = leader_;
      for (const double side : candidatesForGlobal(puzzle_, resolved(leader_), dimension)) {
        choice.global[dimension] = side;
        consider(choice);
      }
    }
  }

  void varyLocal() {
    if (!puzzle_.localIsOpen) return;
    const Choice from = leader_;
    for (const Sides& local : candidatesForLocal(puzzle_)) {
      Choice choice = from;
      choice.local = local;
      consider(choice);
      // Or as many groups as before.
      for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension)
        choice.global[dimension] *= local[dimension] / from.local[dimension];
      consider(choice);
      if (puzzle_.globalIsOpen && probe_.runsAsOneGroup()) choice.global = local;
      consider(choice);
    }
  }

  // A change of channels changes the count of elements with it.
  void varyArrangements() {
    for (std::size_t i = 0; i < puzzle_.buffers.size(); ++i) {
      const Choice from = leader_;
      for (std::size_t other = 0; other < puzzle_.buffers[i].arrangements.size(); ++other) {
        if (other == from.arrangements[i]) continue;
        for (const Choice& choice : rearranged(from, i, other)) consider(choice);
      }
    }
  }

  std::vector<Choice> rearranged(const Choice& from, std::size_t buffer, std::size_t arrangement) {
    const std::vector<Arrangement>& ways = puzzle_.buffers[buffer].arrangements;
    Choice alone = from;
    alone.arrangements[buffer] = arrangement;
    Choice alike = alone;
    for (std::size_t i = 0; i < puzzle_.buffers.size(); ++i) {
      if (puzzle_.buffers[i].arrangements == ways) alike.arrangements[i] = arrangement;
    }
    const Arrangement& before = ways[from.arrangements[buffer]];
    const double growth = ways[arrangement].bytes / before.bytes;
    const double count = before.bytes / puzzle_.buffers[buffer].elementBytes;
    Choice withChannels = alike;
    for (const std::size_t i : open_) {
      if (puzzle_.parameters[i].expected != 0) withChannels.numbers[i] = puzzle_.parameters[i].expected;
    }
    const double width = before.rowBytes / before.pixelBytes;
    return {alone, alike, withChannels, exchanged(alike, count, count * growth, false),
            followingGuards(exchanged(alike, width, width * growth, false))};
  }

  // Whatever is `one` becomes `other`, and the reverse too if `bothWays`.
  Choice exchanged(Choice choice, double one, double other, bool bothWays) const {
    const auto exchange = [&](double& number) {
      if (number == one) {
        number = other;
      } else if (bothWays && number == other) {
        number = one;
      }
    };
    for (const std::size_t i : open_) exchange(choice.numbers[i]);
    for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension)
      exchange(choice.global[dimension]);
    return choice;
  }

  void varyTogether() {
    const Choice from = leader_;
    Candidates present(from.global.begin(), from.global.begin() + puzzle_.dimensions);
    for (const std::size_t i : open_) present.insert(from.numbers[i]);
    present.erase(0);
    for (const double one : present) {
      for (const double other : sidesOf(puzzle_)) {
        consider(exchanged(from, one, other, false));
        consider(exchanged(from, one, other, true));
      }
    }
    for (const std::size_t i : open_) {
      for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension) {
        for (const double side : sidesOf(puzzle_)) {
          Choice choice = from;
          choice.numbers[i] = choice.global[dimension] = side;
          consider(choice);
        }
      }
    }
  }

  // Fewer work-items that each do more, or the reverse.
  void varyShares() {
    const Choice from = resolved(leader_);
    for (const std::size_t i : open_) {
      for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension) {
        for (const double side : sidesOf(puzzle_)) {
          Choice choice = from;
          choice.numbers[i] = side;
          choice.global[dimension] *= from.numbers[i] / side;
          if (choice.global[dimension] >= 1 && std::fmod(choice.global[dimension], 1) == 0) consider(choice);
        }
      }
    }
  }

  // The output is smaller than the input all round. Its rows must then be shorter too, or this is only an overrun.
  void varyPadding() {
    const Choice from = leader_;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    if (puzzle_.dimensions > 1) pairs.emplace_back(from.numbers.size(), from.numbers.size());
    for (const std::size_t one : open_) {
      for (const std::size_t other : open_) {
        // A list has no rows to show it, so only a count that is not named as the list's can be the shorter.
        const bool isOwnCount = one == other && !puzzle_.parameters[one].hasRole;
        if (one <= other && (puzzle_.dimensions > 1 || isOwnCount)) pairs.emplace_back(one, other);
      }
    }
    for (const double padding : paddingsOf(puzzle_, from)) {
      for (const auto& [one, other] : pairs) {
        const std::optional<Choice> choice = narrowed(from, padding, one, other);
        if (choice && costOf(*choice) < costOf(leader_) && leavesNoGaps(*choice)) consider(*choice);
      }
    }
  }

  // Two of the numbers, which may be one or none, and the range.
  std::optional<Choice> narrowed(Choice choice, double padding, std::size_t one, std::size_t other) const {
    std::vector<double*> sides;
    for (std::size_t i = 0; i < choice.numbers.size(); ++i) {
      if (i == one || i == other) sides.push_back(&choice.numbers[i]);
    }
    for (int dimension = 0; dimension < std::min(puzzle_.dimensions, 2) && puzzle_.globalIsOpen; ++dimension) {
      if (choice.global[dimension] != 0) sides.push_back(&choice.global[dimension]);
    }
    for (double* side : sides) {
      *side -= padding;
      if (*side < 1) return std::nullopt;
    }
    return choice;
  }

  bool leavesNoGaps(const Choice& choice) {
    const std::vector<Footprint> footprints = assess(puzzle_, probe_, choice).value().footprints;
    return std::ranges::none_of(footprints, [](const Footprint& footprint) {
      return footprint.certainLowest < 0 || (footprint.isWritten && footprint.isKnown() && footprint.density() < 1);
    });
  }

  Choice resolved(const Choice& choice) { return probe_.load(choice).value_or(puzzle_.first); }

  Choice descendFrom(const Choice& start, bool rangeFirst) {
    constexpr int kMostRounds = 5;
    leader_ = start;
    // Before a smaller batch or fewer channels are found to hide the overrun.
    const std::optional<Assessment> atStart = assess(puzzle_, probe_, start);
    constexpr std::size_t kFewNumbers = 3;
    if (atStart && (open_.size() <= kFewNumbers || merelyOverruns(puzzle_, *atStart))) varyPadding();
    for (int round = 0; round < kMostRounds; ++round) {
      const Choice before = leader_;
      varyArrangements();
      if (rangeFirst) {
        varyLocal();
        varyGlobal();
      }
      varyNumbers();
      varyShifts();
      varyGlobal();
      varyTogether();
      varyLocal();
      if (fitsWell(leader_)) break;
      if (leader_ == before) varyShares();
      if (leader_ == before) varyPadding();
      if (leader_ == before) break;
    }
    return leader_;
  }

  std::optional<Assessment> rivalOf(const Choice& best, double misfit) {
    for (std::size_t i = 0; i < puzzle_.buffers.size(); ++i) {
      if (puzzle_.buffers[i].arrangements.size() < 2 || best.arrangements[i] != 0) continue;
      for (const Choice& choice : rearranged(best, i, 1)) {
        std::optional<Assessment> rival = assess(puzzle_, probe_, choice);
        if (rival && rival->misfit < misfit + 0.1 && rival->misfit < 0.5) return rival;
      }
    }
    return std::nullopt;
  }

  // Tries a smaller and a larger value.
  void appraise(Solution& solution, std::size_t parameter) {
    const Assessment& best = solution.best;
    const double number = best.choice.numbers[parameter];
    // One of anything always fits, and a factor of 0 hides whatever it multiplies.
    const Parameter& open = puzzle_.parameters[parameter];
    const bool isBareDefault = open.isDefault && (number == 1 || (number == 0 && probe_.scalesOrBounds(open.term)));
    bool isPinned = std::ranges::count(open_, parameter) > 0 && !isBareDefault;
    bool decidesASize = false;
    for (const double other : {std::floor(number / 2), 2 * number + 1}) {
      if (other == number || std::ranges::count(open_, parameter) == 0) continue;
      Choice choice = best.choice;
      choice.numbers[parameter] = other;
      const std::optional<Assessment> changed = assess(puzzle_, probe_, followingGuards(choice));
      if (!changed || changed->misfit + changed->oddness > best.misfit + best.oddness + 0.15) continue;
      isPinned = false;
      for (std::size_t i = 0; i < puzzle_.buffers.size(); ++i) {
        const double growth = changed->footprints[i].end / std::max(best.footprints[i].end, 1.0);
        const bool isOutput = puzzle_.buffers[i].sizing == Sizing::Free && best.footprints[i].isWritten;
        decidesASize |= isOutput && best.footprints[i].isKnown() && (growth > 1.3 || growth < 0.7);
      }
    }
    solution.shapes.push_back(probe_.shapesAccesses(puzzle_.parameters[parameter].term));
    solution.isPinned.push_back(isPinned);
    solution.decidesASize.push_back(decidesASize);
  }

  void appraiseRanges(Solution& solution) {
    const Assessment& best = solution.best;
    const auto asGood = [&](const Choice& choice) {
      std::optional<Assessment> changed = assess(puzzle_, probe_, choice);
      return changed && changed->misfit < best.misfit + 0.15 ? changed : std::nullopt;
    };
    for (int dimension = puzzle_.dimensionsOfImage; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension) {
      Choice wider = best.choice;
      wider.global[dimension] *= 2;
      const std::optional<Assessment> changed = asGood(wider);
      for (std::size_t i = 0; changed && i < puzzle_.buffers.size(); ++i)
        solution.rangeIsLoose |= best.footprints[i].isWritten && changed->footprints[i].end > 1.5 * best.footprints[i].end;
    }
    Choice halved = best.choice;
    halved.local[0] /= 2;
    solution.localIsLoose = puzzle_.localIsOpen && best.choice.local != puzzle_.hostLocal && std::fmod(halved.local[0], 1) == 0 && asGood(halved);
  }

  const Puzzle& puzzle_;
  Probe probe_;
  std::vector<std::size_t> open_;  // the parameters that the search may change
  std::map<Choice, double> costs_;
  Choice leader_;
};

}  // namespace

std::shared_ptr<const Solution> solve(const Puzzle& puzzle) {
  constexpr std::size_t kMostKept = 32;
  static std::mutex lock;
  static std::deque<std::shared_ptr<const Solution>> kept;
  {
    const std::scoped_lock held(lock);
    for (const std::shared_ptr<const Solution>& solution : kept) {
      if (solution->puzzle == puzzle) return solution;
    }
  }
  const auto solution = std::make_shared<Solution>(Solution{puzzle});
  Search(solution->puzzle).run(*solution);

  const std::scoped_lock held(lock);
  kept.push_front(solution);
  if (kept.size() > kMostKept) kept.pop_back();
  return solution;
}

}  // namespace kiln::solving
