// The thread's indices, and the sums and products of them that OpenCL has a function for.
#pragma once

#include <array>

#include "core/code/cuda/tree.h"

namespace kiln::cuda {

// "get_global_id(0)" for blockIdx.x * blockDim.x + threadIdx.x. Empty for what is no index.
std::string foldedIndexOf(const clang::Expr* node);

// The sides of a block that sums such as "blockIdx.x * 32 + threadIdx.x" take for granted, else 0.
std::array<std::size_t, 3> blockAssumedBy(const clang::FunctionDecl& kernel);

}  // namespace kiln::cuda
