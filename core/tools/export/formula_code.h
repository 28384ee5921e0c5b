// Prints an argument's expression as C, C++ or Python that gives the same number; private to this folder.
#pragma once

#include <string>

#include "core/base/expression/expression.h"
#include "core/tools/export/language.h"

namespace kiln::host {

using NameCodes = std::map<std::string, std::string>;

// `tree` as a double. Its names are read from `now` unless `names` has their code, and random() becomes `randomCall`.
// Throws if it is too deep for a compiler to read.
std::string formulaCode(const expression::Tree& tree, HostLanguage language, const std::string& randomCall,
                        const NameCodes& names = {});

}  // namespace kiln::host
