// Ranges and repeats that use `iteration`, or the counter of an enclosing group.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// Nothing if `said` uses no counter. An argument or a define of that name is none.
std::optional<LiveFormula> countedFormulaOf(Binder& binder, PassState& pass, const SettingText& said);
// Empty if none of the sides uses one.
std::vector<LiveFormula> countedRangeOf(Binder& binder, PassState& pass, const RangeText& sides);
// With every counter at 0.
double firstValueOf(const LiveFormula& formula);

// A group's repeat is worked out before its counter, or that of a group inside it, has a value.
void refuseOwnCounter(const LiveFormula& repeat, const Pass& group);

}  // namespace kiln::binding
