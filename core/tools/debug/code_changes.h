// What an edit changed in the machine code.
#pragma once

#include "core/tools/debug/machine_code.h"

namespace kiln {

enum class LineChange { Same, Added, Removed };

struct ChangedLine {
  CodeLine line;
  LineChange change = LineChange::Same;
};

// `now`, with the instructions of `before` that have gone in between. Instructions are compared by their names, since
// one small edit renumbers most registers.
std::vector<ChangedLine> changesBetween(const std::vector<CodeLine>& before, const std::vector<CodeLine>& now);

}  // namespace kiln
