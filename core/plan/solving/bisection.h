// Finds where a condition on whole numbers stops holding.
#pragma once

#include <cmath>

namespace kiln::solving {

// The value nearest to `failing` at which `holds` is still true. It is true at `holding`.
template <class Test>
double lastHolding(double holding, double failing, const Test& holds) {
  while (std::abs(failing - holding) > 1) {
    const double middle = std::floor((holding + failing) / 2);
    (holds(middle) ? holding : failing) = middle;
  }
  return holding;
}

}  // namespace kiln::solving
