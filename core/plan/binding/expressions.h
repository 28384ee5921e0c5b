// Evaluates the expressions of a preset. Their names are sizes, defines and other arguments, as `pass` sees them.
#pragma once

#include "core/base/expression/expression.h"
#include "core/plan/binding/binder.h"

namespace kiln::binding {

double evaluateIn(Binder& binder, PassState& pass, const SettingText& said);
// For one that uses a counter, the first.
double firstValueIn(Binder& binder, PassState& pass, const SettingText& said);
// Rounded down, to at least 1. `what` opens the error for one that can be no size.
std::size_t sizeIn(Binder& binder, PassState& pass, const SettingText& said, const std::string& what);
// The same for a value that has been worked out.
std::size_t asSize(double value, const SettingText& said, const std::string& what);
// The values of its names, other than the `free` ones.
Constants constantsOf(Binder& binder, PassState& pass, const SettingText& said, const std::set<std::string>& free,
                      expression::Lists lists = expression::Lists::Refused);
// Whether it names a counter, or an argument whose value is live.
bool changesBetweenLaunches(Binder& binder, PassState& pass, const SettingText& said);
// It is live if it uses a live name, or an argument that is.
Number numberOf(Binder& binder, PassState& pass, const std::string& text);

// Runs `work`, and gives an Error of it that has no place yet the place `where`.
template <class Work>
auto located(const Location& where, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    if (diagnostic.where.file.empty()) diagnostic.where = where;
    throw Error(error.fault(), diagnostic);
  }
}

}  // namespace kiln::binding
