// The block of sizes at the top of a program, and the code for each number that follows them.
#include <fmt/core.h>

#include <algorithm>

#include "core/tools/export/draft.h"

namespace kiln::host {
namespace {

// C would divide two whole numbers with no fraction, and wrap a difference round.
bool needsDoubles(const expression::Tree& tree) {
  using enum expression::Operation;
  const auto isSafe = [](const expression::Term& term) {
    return term.operation == Name || term.operation == Number || term.operation == Add || term.operation == Multiply;
  };
  return !std::ranges::all_of(tree, isSafe);
}

std::string rounded(const std::string& code, Rounding rounding) {
  if (rounding == Rounding::None) return code;
  return rounding == Rounding::ToSize ? fmt::format("to_size({})", code) : fmt::format("to_signed({}, 64)", code);
}

}  // namespace

void writeSizes(Draft& draft, const SizeFormulas& found) {
  if (found.formulas.empty()) return;
  const Parts& part = draft.part;
  Names scope;
  std::vector<std::string> codes;
  Lines members;
  Lines free;
  Lines following;
  for (const SizeFormula& formula : found.formulas) {
    const std::string member = scope.take(formula.name);
    const char* type = std::array{"size_t", "int64_t", "double"}.at(static_cast<std::size_t>(formula.rounding));
    members += part("member", {{"member", member}, {"type", type}});
    if (codes.size() < found.freeSizes) {
      free += part("set_size", {{"member", member}, {"value", formula.text}});
    } else {
      const expression::Tree tree = expression::parse(formula.text, formula.constants);
      NameCodes names;
      for (const auto& [name, earlier] : formula.sizes)
        names[name] = needsDoubles(tree) ? part("as_double", {{"value", codes.at(earlier)}}) : codes.at(earlier);
      const std::string code = formulaCode(tree, draft.settings.language, "0.5", names);
      following += part("set_size", {{"member", member}, {"value", rounded(code, formula.rounding)}});
      draft.usesFormulas = true;
    }
    codes.push_back("sizes." + member);
  }
  for (const auto& [place, formula] : found.formulaAt) draft.sizeCodes[place] = codes.at(formula);
  if (!following.text.empty()) free.gap();
  free += following.text;
  draft.types += part("sizes", {{"members", members.text}, {"values", free.text}});
}

std::string sizeCode(const Draft& draft, const Place& place, std::size_t size) {
  return draft.sizeCodes.contains(place) ? draft.sizeCodes.at(place) : std::to_string(size);
}

NameCodes takeSizesFrom(Constants& constants, const Draft& draft, Place place) {
  NameCodes names;
  for (const auto& [name, value] : Constants(constants)) {
    place.name = name;
    if (!draft.sizeCodes.contains(place)) continue;
    names[name] = draft.part("as_double", {{"value", draft.sizeCodes.at(place)}});
    constants.erase(name);
  }
  return names;
}

}  // namespace kiln::host
