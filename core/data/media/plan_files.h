// The files behind a plan, which its outputs must not replace.
#pragma once

#include <string>
#include <vector>

#include "core/base/model/plan.h"

namespace kiln {

// Sources, headers, inputs and references. Numbered images are listed one by one.
std::vector<std::string> filesReadBy(const Plan& plan);

}  // namespace kiln
