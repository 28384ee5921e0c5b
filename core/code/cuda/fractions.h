// Tells the normalised coordinates of a texture from those in texels, where no host code says which they are.
#pragma once

#include "core/code/cuda/tree.h"

namespace kiln::cuda {

// Whether it is an index divided by its own bound, as in (x + 0.5f) / width after "if (x >= width) return", and is not
// scaled up again.
bool seemsAFraction(const clang::Expr* coordinate, const clang::FunctionDecl& function);

}  // namespace kiln::cuda
