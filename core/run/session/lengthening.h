// Makes room in the outputs that Kiln had sized too small, once a trial run has shown how far the kernel writes.
#pragma once

#include "core/plan/binding/binding.h"

namespace kiln {

// Null if the lone pass has no such output, or the user gave its size.
const ArgumentBinding* outputSizedByKiln(const Binding& binding, const std::string& name);

// The launch stays as it is.
void lengthenOutputs(Binding& binding, const Reached& reached);

}  // namespace kiln
