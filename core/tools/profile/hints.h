// A line's figures and troubles in words, the same in the window and on the command line.
#pragma once

#include "core/tools/profile/profile.h"

namespace kiln {

enum class LineTrouble { Divergence, Scattering, BankConflicts };

struct LineHint {
  LineTrouble trouble;
  std::string finding;  // a sentence on what happens
  std::string remedy;   // and one on what would help
};

std::vector<LineHint> hintsFor(const LineProfile& line);

// "1,280" or "3.5 million".
std::string describeCount(double count);
// "12%", or "<1%" for what is not nothing.
std::string describeShare(double share);

}  // namespace kiln
