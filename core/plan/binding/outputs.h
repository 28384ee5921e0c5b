// Which resources are a plan's results, what is expected of them, and how much work a frame is.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// The shown resource first, then each that a pass writes and no later pass reads, or of which something is expected.
std::vector<Output> outputsOf(Binder& binder, const std::string& shown);

Work workOf(Binder& binder);

}  // namespace kiln::binding
