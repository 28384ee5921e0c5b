#include "core/plan/solving/search.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>

#include "core/plan/solving/appraisal.h"
#include "core/plan/solving/candidates.h"
#include "core/plan/solving/starts.h"

namespace kiln::solving {
namespace {

// Descends from a few starts, by one change at a time or a few that belong together.
class Search {
public:
  // Of terms evaluated; a few tenths of a second.
  static constexpr std::size_t kMostWork = 60'000'000;

  explicit Search(const Puzzle& puzzle, std::size_t mostWork = kMostWork)
      : puzzle_(puzzle), mostWork_(mostWork), probe_(puzzle) {
    for (std::size_t i = 0; i < puzzle.parameters.size(); ++i) {
      const Parameter& parameter = puzzle.parameters[i];
      if (parameter.isOpen && probe_.shapesAccesses(parameter.term)) open_.push_back(i);
    }
  }

  void run(Solution& solution) {
    const std::optional<Choice> hosts = launchOfTheHost(puzzle_, probe_);
    solution.isTheHostsLaunch = hosts.has_value();
    const Choice best = hosts ? *hosts : bestChoice();
    solution.best = assess(puzzle_, probe_, best).value();
    for (int dimension = 0; dimension < puzzle_.dimensions; ++dimension)
      solution.rangeFollowsGuards &= probe_.guardLimit(dimension).has_value();
    solution.rival = rivalOf(best, solution.best.misfit);
    for (std::size_t i = 0; i < puzzle_.parameters.size(); ++i) appraiseNumber(solution, probe_, open_, i);
    if (!hosts) appraiseRanges(solution, probe_);
  }

private:
  static constexpr double kLeastGain = 0.01;
  static constexpr double kPerfect = 0.3;  // a misfit below this is next to none
  static constexpr double kRefused = 1e9;

  Choice bestChoice() {
    // A smaller range would hide the kernel's fault. Only an input with a border of its own can excuse it.
    const Assessment first = assess(puzzle_, probe_, puzzle_.first).value();
    const auto isUnknownSize = [&](std::size_t i) {
      return puzzle_.parameters[i].isDefault && puzzle_.parameters[i].mayBeASide;
    };
    const bool hasRowStarts = std::ranges::any_of(puzzle_.buffers, &Buffer::holdsRowStarts);
    if (merelyOverruns(puzzle_, first) && std::ranges::none_of(open_, isUnknownSize) && !hasRowStarts) {
      leader_ = puzzle_.first;
      varyPadding();
      varyInterior();
      varyRoots();
      varyLengths();
      return assess(puzzle_, probe_, leader_).value().misfit < kPerfect ? leader_ : puzzle_.first;
    }
    Choice best = puzzle_.first;
    const auto cost = [this](const Choice& choice) { return costOf(choice); };
    std::vector<Choice> starts = startsOf(puzzle_, probe_, open_, cost);
    if (const std::optional<Choice> fitted = fitsWell(best) ? std::nullopt : fitOneInputAtATime())
      starts.insert(starts.begin(), *fitted);
    for (const Choice& start : starts) {
      // No start could make up for its own departure from the first choice.
      if (fitsWell(best) || probe_.work() > mostWork_) break;
      for (const bool rangeFirst : {true, false}) {
        const Choice found = descendFrom(start, rangeFirst);
        if (costOf(found) < costOf(best) - kLeastGain) best = found;
      }
    }
    // What names suggest may well be right although it fits loosely, so a merely better fit does not replace it.
    const Assessment found = assess(puzzle_, probe_, best).value();
    const bool isClearGain = found.cost() < first.cost() - 0.2;
    const bool mendsMostOfIt =
        first.misfit > 4 && found.misfit < first.misfit / 2 && best.arrangements == puzzle_.first.arrangements;
    const bool isConvincing = found.misfit < kPerfect || mendsMostOfIt || isPlainlyWrong(puzzle_, first) ||
                              hasRowStarts || changesOnlyDefaults(found.choice);
    return isClearGain && isConvincing ? best : puzzle_.first;
  }

  // A convolution has too many unknowns to search for at once, but its biases have only one, and its weights two more.
  std::optional<Choice> fitOneInputAtATime() {
    constexpr std::size_t kManyNumbers = 4;
    if (open_.size() < kManyNumbers) return std::nullopt;
    const std::vector<std::size_t> inputs = inputsBySimplicity(puzzle_, open_);
    if (inputs.size() < 2) return std::nullopt;
    Puzzle rest = puzzle_;
    for (const std::size_t input : inputs) {
      const Puzzle part = withOnlyInput(rest, input);
      Search search(part, mostWork_ / 8);
      const Assessment found = assess(part, search.probe_, search.bestChoice()).value();
      if (found.misfit > 1) continue;
      rest.first = found.choice;
      for (const std::size_t i : search.open_) {
        if (search.probe_.movesAccesses(puzzle_.parameters[i].term)) rest.parameters[i].isOpen = false;
      }
    }
    return followingGuards(puzzle_, probe_, rest.first);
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
           (assessment->departure < 0.7 || probe_.work() > mostWork_ / 8);
  }

  double costOf(const Choice& choice) {
    if (const auto known = costs_.find(choice); known != costs_.end()) return known->second;
    if (probe_.work() > mostWork_ && !costs_.empty()) return kRefused;
    const std::optional<Assessment> assessment = assess(puzzle_, probe_, choice);
    return costs_[choice] = assessment ? assessment->cost() : kRefused;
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
        const bool mayBeAnOffset =
            parameter.mayBeASide && parameter.isDefault && !probe_.scalesOrBounds(parameter.term);
        if (number > 0 || mayBeAnOffset) consider(choice);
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
        if (side == puzzle_.first.global[dimension]) consider(inWholeGroups(choice));
      }
    }
  }

  Choice inWholeGroups(Choice choice) const {
    for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension)
      choice.global[dimension] =
          std::ceil(choice.global[dimension] / choice.local[dimension]) * choice.local[dimension];
    return choice;
  }

  void varyLocal() {
    if (!puzzle_.localIsOpen) return;
    const Choice from = leader_;
    for (const Sides& local : candidatesForLocal(puzzle_, probe_.runsAsOneGroup())) {
      Choice choice = from;
      choice.local = local;
      consider(choice);
      consider(inWholeGroups(choice));
      // Or as many groups as before.
      for (int dimension = 0; dimension < puzzle_.dimensions && puzzle_.globalIsOpen; ++dimension)
        choice.global[dimension] *= local[dimension] / from.local[dimension];
      consider(choice);
      // Or one group for all.
      if (puzzle_.globalIsOpen && (probe_.runsAsOneGroup() || probe_.indexesLocalMemoryByGlobalId()))
        choice.global = local;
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
            followingGuards(puzzle_, probe_, exchanged(alike, width, width * growth, false))};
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

  // A stencil that adds its own border to the ids runs over the inside alone. It then writes the middle of its output.
  void varyInterior() {
    const Choice from = leader_;
    for (const double padding : {2, 4}) {
      const std::optional<Choice> choice = narrowed(from, padding, from.numbers.size(), from.numbers.size());
      const std::optional<Assessment> inside = choice ? assess(puzzle_, probe_, *choice) : std::nullopt;
      if (inside && writesOnlyTheInside(puzzle_, *inside)) consider(*choice);
    }
  }

  // What looks like a count may be the side of a square or a cube, which the kernel multiplies out for its guard.
  void varyRoots() {
    const Choice from = leader_;
    for (const std::size_t i : open_) {
      for (const double root : {std::sqrt(from.numbers[i]), std::cbrt(from.numbers[i])}) {
        Choice choice = from;
        choice.numbers[i] = std::round(root);
        if (std::abs(choice.numbers[i] - root) < 1e-6) consider(choice);
      }
    }
  }

  // Of two lists, such as a grid's cells and its edges, a count may be that of the shorter.
  void varyLengths() {
    for (const Buffer& list : puzzle_.buffers) {
      if (list.sizing != Sizing::Given || list.arrangements[0].hasRows()) continue;
      for (const std::size_t i : open_) {
        Choice choice = leader_;
        choice.numbers[i] = list.arrangements[0].bytes / list.elementBytes;
        consider(choice);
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
    if (atStart && (open_.size() <= kFewNumbers || merelyOverruns(puzzle_, *atStart))) {
      varyPadding();
      varyInterior();
    }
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
      if (leader_ == before) varyInterior();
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

  const Puzzle& puzzle_;
  std::size_t mostWork_;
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
