// Says where nothing confirms the global or the local size that Kiln chose.
#pragma once

#include "core/plan/binding/guesswork.h"

namespace kiln::binding {

// Where no input tells the range.
std::optional<Diagnostic> doubtAboutRange(const Binder& binder, const PassState& pass,
                                          const solving::Solution& solution);

// Where the inputs fit, but would fit other launches too.
std::optional<Diagnostic> doubtAboutEvidence(const Binder& binder, const PassState& pass, const Posed& posed,
                                             const solving::Solution& solution);

// Where a kernel is named as one that resizes, but its result has the size of the user's picture.
Diagnostics doubtsAboutResizing(const Binder& binder, const PassState& pass);

}  // namespace kiln::binding
