// What the host code in a file says about its kernels: their blocks, constants and textures.
//
// Host code seldom parses without its libraries. So it is read by its tokens, and each expression that may be a
// constant is put to Clang as a question of its own, after the program.
#pragma once

#include "core/code/cuda/text.h"

namespace kiln::cuda {

HostFacts readHostCode(const Text& program, const std::string& headerFolder);

}  // namespace kiln::cuda
