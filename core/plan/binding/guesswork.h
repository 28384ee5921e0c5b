// Tells what Kiln guessed about a launch from what the user gave, for the doubts about it.
#pragma once

#include "core/plan/binding/posing.h"
#include "core/plan/solving/search.h"

namespace kiln::binding {

// "n = 5, a range of 5×3", or nothing if all of that was said.
std::string guessesMade(const Posed& posed, const solving::Solution& solution);

// A buffer with a file or values of its own.
bool isTheUsers(const Slot& slot);
bool hasInputOfTheUsers(const PassState& pass);
bool hasFileOfTheUsers(const PassState& pass);
// It is a mere default, and may be a size.
bool isUnknownWholeNumber(const Slot& slot);

Diagnostic doubtAt(const Slot& slot, const std::string& text);
Diagnostic doubtAboutADefault(const Slot& slot);

}  // namespace kiln::binding
