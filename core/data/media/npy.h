// NumPy's .npy format, for code that writes it or describes it.
#pragma once

#include <string>

#include "core/base/model/array.h"

namespace kiln {

// As Python writes it in a file's header: "'<f4'", or a list of members.
std::string npyTypeOf(const Element& element);

std::string npyBytes(const Array& array);

}  // namespace kiln
