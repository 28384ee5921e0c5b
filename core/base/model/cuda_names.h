// The names of CUDA's kernels, which may have namespaces and template arguments, and those of their translations.
#pragma once

#include <string>
#include <string_view>

namespace kiln {

// The type of the bools that say whether a thread is really at work, where all must go to a barrier together.
constexpr const char* kMaskType = "kiln_mask";

// "scale" for "images::scale<float, 4>".
std::string kernelNameIn(std::string_view wanted);

// "scale_float_4" for "scale<float, 4>".
std::string identifierOf(std::string_view text);

// "scale_float_4" for "images::scale<float, 4>".
std::string translatedNameOf(std::string_view wanted);

}  // namespace kiln
