// What a pass's image coordinates call for: the bounds of its loops, its range, and the sizes of its outputs.
#pragma once

#include "core/plan/binding/deriving.h"

namespace kiln::binding {

// `pass` has been bound by its names and types. What follows from this is settled before its buffers are solved.
Derivation deriveFromImages(Binder& binder, PassState& pass);

}  // namespace kiln::binding
