// Makes the terms of an IndexModel, each only once. An operation on kNoTerm, the unknown, gives kNoTerm.
#pragma once

#include <map>
#include <optional>

#include "core/base/model/index_model.h"

namespace kiln {

class IndexTerms {
public:
  TermId constant(double value) { return intern({.value = value}); }
  TermId leaf(IndexOp op, int index, double value = 0) { return intern({.op = op, .index = index, .value = value}); }
  // Each call gives another.
  TermId newVariable(IndexOp op, double bound) { return leaf(op, size(), bound); }

  TermId make(IndexOp op, TermId a);
  TermId make(IndexOp op, TermId a, TermId b);
  TermId select(TermId condition, TermId yes, TermId no);
  TermId quotient(TermId a, TermId b) { return make(IndexOp::Truncate, make(IndexOp::Divide, a, b)); }
  TermId negation(TermId condition);

  const IndexTerm& operator[](TermId term) const { return terms_.at(term); }
  int size() const { return static_cast<int>(terms_.size()); }
  std::optional<double> constantOf(TermId term) const;

  // Whether `term` uses a counter or data that was made at `first` or later.
  bool variesSince(TermId term, TermId first) const { return term == kNoTerm || newestVariable_.at(term) >= first; }

  // What was added to `start` to give `end`; kNoTerm if `end` is no such sum.
  TermId stepBetween(TermId start, TermId end);

  // Gives `model` the terms that its accesses use, and renumbers those.
  void moveInto(IndexModel& model) const;

private:
  void noteGroupSteps(IndexModel& model) const;
  TermId intern(const IndexTerm& term);

  std::vector<IndexTerm> terms_;
  std::vector<TermId> newestVariable_;  // for each term
  std::map<IndexTerm, TermId> known_;
};

}  // namespace kiln
