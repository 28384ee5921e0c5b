// The variants that a tuner may try: each combination of the defines' values, at each local size.
#pragma once

#include "core/tools/measure/restrictions.h"
#include "core/tools/measure/variant_search.h"

namespace kiln {

struct Choice {
  Defines defines;
  Range local;  // empty: as the preset has it
  VariantSearch::Place place;
};

struct VariantSpace {
  std::vector<Choice> choices;
  bool isWhole = true;  // else they are a random sample of more
};

// Those that the restrictions allow, in the order of the values, or `most` of them drawn at random.
VariantSpace variantsOf(const std::vector<Varied>& varied, const std::vector<Range>& localSizes,
                        Restrictions& restrictions, std::size_t most);

}  // namespace kiln
