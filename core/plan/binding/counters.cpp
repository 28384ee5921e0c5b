#include "core/plan/binding/counters.h"

#include <algorithm>

#include "core/base/expression/formula.h"
#include "core/base/model/text.h"
#include "core/plan/binding/expressions.h"

namespace kiln::binding {

std::optional<LiveFormula> countedFormulaOf(Binder& binder, PassState& pass, const SettingText& said) {
  if (!changesBetweenLaunches(binder, pass, said)) return std::nullopt;
  const Number number = located(said.where, [&] { return numberOf(binder, pass, said.text); });
  if (number.live.empty()) return std::nullopt;
  Formula formula(number.live);
  const auto isFixedForAFrame = [&](const auto& variable) {
    return isCounter(variable.first) || number.constants.contains(variable.first);
  };
  // The clock has no place in a size, and `evaluateIn` says so.
  if (!std::ranges::all_of(formula.variables(), isFixedForAFrame)) return std::nullopt;
  return LiveFormula{number.live, number.constants};
}

std::vector<LiveFormula> countedRangeOf(Binder& binder, PassState& pass, const RangeText& sides) {
  std::vector<LiveFormula> range;
  bool anyIsCounted = false;
  for (const std::string& side : sides) {
    const SettingText said{side, pass.said.origin.where};
    const std::optional<LiveFormula> counted = countedFormulaOf(binder, pass, said);
    range.push_back(counted ? *counted : LiveFormula{formatNumber(evaluateIn(binder, pass, said))});
    anyIsCounted |= counted.has_value();
  }
  return anyIsCounted ? range : std::vector<LiveFormula>{};
}

double firstValueOf(const LiveFormula& formula) {
  Formula first(formula.expression);
  first.assign(formula.constants);
  return first.evaluate();
}

void refuseOwnCounter(const LiveFormula& repeat, const Pass& group) {
  Formula formula(repeat.expression);
  const auto refuse = [&](const Pass& pass) {
    if (!formula.variables().contains(counterOf(pass.name))) return;
    throw Error("The repeat of '" + group.label() + "' can use only the counters of the groups around it, not '" +
                    counterOf(pass.name) + "'.",
                group.origin.where);
  };
  refuse(group);
  forEachPass(group.passes, refuse);
}

}  // namespace kiln::binding
