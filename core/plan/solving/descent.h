// Improves a launch by one change at a time, or by a few that belong together, until none makes it fit better.
#pragma once

#include <map>

#include "core/plan/solving/misfit.h"

namespace kiln::solving {

class Descent {
public:
  // `mostWork` is in terms that `probe` evaluates.
  Descent(const Puzzle& puzzle, Probe& probe, std::size_t mostWork);

  // The parameters that it may change.
  const std::vector<std::size_t>& open() const { return open_; }
  bool hasWorkLeft() const { return probe_.work() <= mostWork_; }
  double costOf(const Choice& choice);
  // Replaces `best` only for a clear gain.
  void keepTheCheaper(Choice& best, const Choice& other);
  bool fitsWell(const Choice& choice);
  // The likeliest so far of those whose only flaw is a slight overrun.
  const std::optional<Assessment>& overrunning() const { return overrunning_; }

  Choice descendFrom(const Choice& start, bool rangeFirst);
  // Tries only the axes of array files for `parameters`, and lets the range follow each. That is cheap enough for a
  // layer of a network, with its many unknowns.
  Choice descendAlongAxes(const Choice& start, const std::vector<std::size_t>& parameters);
  // For a first choice that merely overruns: tries only what could explain that, such as an input with a border.
  Choice excuseOverrun();
  // With one buffer laid out in another way, and whatever may have to change with it.
  std::vector<Choice> rearranged(const Choice& from, std::size_t buffer, std::size_t arrangement);

private:
  static constexpr int kMostRounds = 5;

  void consider(const Choice& choice);
  void considerWithItsRange(const Choice& choice);

  // Each considers changes of one kind to the leader.
  void varyNumbers();
  void varyShifts();
  void varyGlobal();
  void varyLocal();
  void varyArrangements();
  void varyTogether();
  void varyToFill(const std::vector<std::size_t>& parameters);
  void varyShares();
  void varyPadding();
  void varyInterior();
  void varyRoots();
  void varyLengths();
  void varyRoundsOverTables();

  Choice resolved(const Choice& choice);
  Choice inWholeGroups(Choice choice) const;
  Choice exchanged(Choice choice, double one, double other, bool bothWays) const;
  std::optional<Choice> narrowed(Choice choice, double padding, std::size_t one, std::size_t other) const;
  bool leavesNoGaps(const Choice& choice);

  const Puzzle& puzzle_;
  Probe& probe_;
  std::size_t mostWork_;
  std::vector<std::size_t> open_;
  std::map<Choice, double> costs_;
  std::optional<Assessment> overrunning_;
  Choice leader_;  // the best so far
};

}  // namespace kiln::solving
