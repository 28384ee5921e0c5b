// Tells CUDA from OpenCL C by the code itself, where a file's name cannot.
#pragma once

#include <optional>
#include <string_view>

#include "core/base/model/preset.h"

namespace kiln {

// Nothing for code that has no kernel, or that is written for both.
std::optional<Language> languageOfCode(std::string_view text);

}  // namespace kiln
