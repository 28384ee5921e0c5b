// Conditions that a tuner's variant must meet to be tried.
#pragma once

#include <list>

#include "core/base/expression/formula.h"
#include "core/tools/measure/sweep.h"

namespace kiln {

class Restrictions {
public:
  // `fixed` are the code's other constants. Throws for a name that is neither one of them, varied, nor a local size.
  Restrictions(const std::vector<std::string>& texts, const std::vector<Varied>& varied, Constants fixed);

  // One on the local size lets a variant pass while that is not known.
  bool allow(const Defines& defines, const Range& local);

private:
  std::list<Formula> formulas_;
  Constants fixed_;
};

}  // namespace kiln
