// How much arithmetic an expression asks of a work-item, as multiples of an addition. The weights are rough figures
// for a GPU, and docs/profile.md lists them. Functions of the user's own count on their own lines.
#pragma once

#include <clang/AST/ASTContext.h>

namespace kiln {

// `node` is an expression or a declaration, or null.
double operationsIn(const clang::Stmt* node, const clang::ASTContext& context);

}  // namespace kiln
