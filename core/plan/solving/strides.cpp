#include "core/plan/solving/strides.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <utility>

#include "core/plan/solving/candidates.h"

namespace kiln::solving {
namespace {

// `levels` ends with the whole buffer.
double mismatchOf(const std::vector<Axis>& axes, const std::set<double>& levels) {
  constexpr double kLongestStep = 4;
  std::set<double> unused(levels.begin(), std::prev(levels.end()));
  const std::size_t levelCount = unused.size();
  double mismatch = 0;
  std::size_t moving = 0;
  for (const Axis& axis : axes) {
    if (axis.stride == 0) continue;
    ++moving;
    const auto above = levels.upper_bound(axis.stride);
    const double steps = above == levels.end() || above == levels.begin() ? 0.5 : axis.stride / *std::prev(above);
    // A loop may step by whole tiles.
    if (std::fmod(steps, 1) != 0 || (steps > kLongestStep && axis.mover != Mover::Counter)) {
      mismatch += 1;
      continue;
    }
    if (steps > 1) mismatch += 0.1;
    if (steps <= kLongestStep) unused.erase(*std::prev(above));
  }
  // With fewer ids and counters than the file has axes, some must run through several.
  const std::size_t spare = levelCount - std::min(moving, levelCount);
  return mismatch + static_cast<double>(unused.size() - std::min(spare, unused.size()));
}

class Matcher {
public:
  Matcher(const Puzzle& puzzle, Probe& probe, const std::vector<std::size_t>& open, const Choice& from)
      : probe_(probe), open_(open), from_(from) {
    Candidates numbers{1};
    for (std::size_t i = 0; i < puzzle.buffers.size(); ++i) {
      const Buffer& buffer = puzzle.buffers[i];
      if (buffer.sizing != Sizing::Given || buffer.axes.size() < 2) continue;
      const std::set<double>& levels = levels_[static_cast<int>(i)] = levelsOf(buffer, puzzle.arrangementOf(i, from));
      numbers.insert(buffer.axes.begin(), buffer.axes.end());
      for (const double level : levels) numbers.insert(std::floor(level / buffer.elementBytes));
    }
    numbers_.assign(numbers.begin(), numbers.end());
    // A range that follows its guards would have to be worked out for each try.
    from_.global = puzzle.first.global;
  }

  // From `from`, or from numbers that are dealt at random.
  Choice descend(std::minstd_rand* random) {
    Choice choice = from_;
    for (const std::size_t i : open_) {
      if (random != nullptr) choice.numbers[i] = numbers_[(*random)() % numbers_.size()];
    }
    double present = mismatch(choice);
    while (true) {
      for (const std::size_t i : open_) choice.numbers[i] = bestNumberFor(choice, i);
      const double before = std::exchange(present, mismatch(choice));
      if (present >= before) return choice;
    }
  }

  double mismatch(const Choice& choice) {
    probe_.load(choice);
    double sum = 0;
    for (const auto& [memory, levels] : levels_) {
      const std::vector<std::vector<Axis>> accesses = probe_.stridesIn(memory);
      for (const std::vector<Axis>& axes : accesses)
        sum += mismatchOf(axes, levels) / static_cast<double>(accesses.size());
    }
    return sum;
  }

  bool hasASay(Choice choice, std::size_t parameter) {
    const double before = mismatch(choice);
    // A prime, so that it is no multiple of any level by chance.
    choice.numbers[parameter] += 101;
    return mismatch(choice) != before;
  }

private:
  // Of equals, the one that names suggested.
  double bestNumberFor(Choice choice, std::size_t parameter) {
    const auto mismatchAt = [&](double number) {
      choice.numbers[parameter] = number;
      return mismatch(choice);
    };
    const double present = choice.numbers[parameter];
    std::vector<double> tried{from_.numbers[parameter], present};
    tried.insert(tried.end(), numbers_.begin(), numbers_.end());
    std::vector<double> mismatches;
    std::ranges::transform(tried, std::back_inserter(mismatches), mismatchAt);
    return tried[std::ranges::min_element(mismatches) - mismatches.begin()];
  }

  Probe& probe_;
  const std::vector<std::size_t>& open_;
  Choice from_;
  std::map<int, std::set<double>> levels_;  // by memory
  std::vector<double> numbers_;
};

}  // namespace

std::vector<StrideMatch> matchStrides(const Puzzle& puzzle, Probe& probe, const std::vector<std::size_t>& open,
                                      const Choice& from) {
  constexpr int kDeals = 12;
  constexpr std::size_t kMostWork = 6'000'000;
  constexpr std::size_t kMostKept = 4;
  Matcher matcher(puzzle, probe, open, from);
  std::minstd_rand random(1);
  std::vector<Choice> found;
  const std::size_t workAtStart = probe.work();
  for (int deal = 0; deal <= kDeals && probe.work() < workAtStart + kMostWork; ++deal) {
    const Choice choice = matcher.descend(deal == 0 ? nullptr : &random);
    if (std::ranges::count(found, choice) == 0) found.push_back(choice);
  }
  std::ranges::stable_sort(found, {}, [&](const Choice& choice) { return matcher.mismatch(choice); });
  found.resize(std::min(found.size(), kMostKept));

  std::vector<StrideMatch> matches;
  for (const Choice& choice : found) {
    StrideMatch& match = matches.emplace_back(StrideMatch{choice});
    std::ranges::copy_if(open, std::back_inserter(match.unsettled),
                         [&](std::size_t i) { return !matcher.hasASay(choice, i); });
    match.choice.global = from.global;
  }
  return matches;
}

}  // namespace kiln::solving
