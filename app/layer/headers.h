// Keeps the headers that a source includes, as they are when it is built. A program may delete them straight after.
#pragma once

#include "core/base/journal/records.h"

namespace kiln::layer {

// Fills in the unit's folders and headers, from its text and its options. Conditions are not heeded.
void addHeaders(journal::SourceUnit& unit);

}  // namespace kiln::layer
