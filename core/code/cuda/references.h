// Decides which of C++'s references become copies, and which pointers. A copy reads better, and lies in no memory that
// a function would need a variant for.
#pragma once

#include "core/code/cuda/tree.h"

namespace kiln::cuda {

// A reference to a constant becomes a copy where nothing can tell the difference. So may `this`.
bool isCopied(const clang::VarDecl& reference);
bool copiesItsObject(const clang::FunctionDecl& function);
// Whether a function's result is a reference that becomes a pointer.
bool returnsPlace(const clang::FunctionDecl& function);
// Whether it gives a member the address of its own object, or of a part of it. The object is copied out of its
// constructor, which would leave that address behind.
bool keepsOwnAddress(const clang::CXXConstructorDecl& constructor);
// Whether it becomes a pointer.
bool isLent(const clang::VarDecl& variable);

}  // namespace kiln::cuda
