// Writes each number that follows a size as a formula; private to this folder.
//
// What the user said is kept as it was said. What Kiln derived has no text, so it is matched against simple forms.
// Either is accepted only if it gives the binder's own number in every sample.
#pragma once

#include <map>

#include "core/tools/export/resizing.h"

namespace kiln::host {

struct SizeFormula {
  std::string name;
  std::string text;  // a plain number for a free size
  Rounding rounding = Rounding::ToSize;
  Constants constants;                       // for those names in `text` that follow no size
  std::map<std::string, std::size_t> sizes;  // for the others: an earlier formula
};

struct SizeFormulas {
  std::vector<SizeFormula> formulas;  // the free sizes first
  std::size_t freeSizes = 0;
  std::map<Place, std::size_t> formulaAt;
  std::string unexplained;  // a number for which none was found. There are then no formulas at all
};

SizeFormulas formulasFor(const Resized& resized, const std::vector<Unit>& units);

}  // namespace kiln::host
