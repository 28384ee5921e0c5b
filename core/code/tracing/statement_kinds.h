// Which statements a person would count or stop at. The others only hold statements, or were written by Kiln.
#pragma once

#include "core/code/guard/rewriting.h"

namespace kiln {

inline bool isLoop(const clang::Stmt* node) { return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt>(node); }

// The statements directly under `node`. The head of a `for` is no part of them.
std::vector<const clang::Stmt*> statementsWithin(const clang::Stmt* node);

// One of the bools by which the translation of CUDA leads all threads to each barrier.
bool isMask(const clang::ValueDecl* variable);

// The call that stands for the condition of a breakpoint.
bool isConditionCall(const clang::Stmt* node);

bool isUsersStatement(const clang::Stmt* node);

}  // namespace kiln
