// Questions about single nodes of a CUDA program's syntax tree.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>
#include <string>
#include <vector>

namespace kiln::cuda {

using llvm::dyn_cast;
using llvm::isa;

// Where it stands in the user's text, or kNowhere.
std::size_t offsetOf(clang::SourceLocation place, const clang::ASTContext& context);

// How a function, a variable or a type of Kiln's headers is written in OpenCL. kiln_cuda.h describes the form.
std::optional<std::string> patternOf(const clang::Decl& declaration);
bool isKernel(const clang::FunctionDecl& function);
// Or a surface.
bool isTexture(clang::QualType type);
// 0 for anything but one of CUDA's vector types.
int lanesOf(clang::QualType type);
bool isEmptyClass(clang::QualType type);
// Less the const of it, or of its elements.
clang::QualType assignable(clang::QualType type, const clang::ASTContext& context);
// How many pointers and references lead from it to a value.
std::size_t depthOf(clang::QualType type);
// Whether it is a pointer or a reference, or has one among its members or elements.
bool holdsPointer(clang::QualType type);

// The initialiser, unless that leaves it as it is.
const clang::Expr* initialiserOf(const clang::VarDecl& variable);
// Null if it has none that is a constant.
const clang::APValue* constantValueOf(const clang::VarDecl& variable);

// Without the brackets and the nodes around it that do nothing.
const clang::Expr* bare(const clang::Expr* expression);
// The variable that `expression` names, if that is all it does.
const clang::VarDecl* variableOf(const clang::Expr* expression);
// The variable in whose own storage `place` lies.
const clang::VarDecl* rootOf(const clang::Expr* place);
// The nodes under it that may be run.
std::vector<const clang::Stmt*> partsOf(const clang::Stmt* node);

// The two sides of a built-in assignment, or of a class's that only copies bytes.
std::optional<std::pair<const clang::Expr*, const clang::Expr*>> sidesOfAssignment(const clang::Stmt* node);

// A call of a function, a member function, an operator or a constructor that does something.
struct Call {
  const clang::FunctionDecl* callee = nullptr;  // null where it goes through a pointer
  const clang::Expr* pointer = nullptr;         // in that case
  const clang::Expr* object = nullptr;
  std::vector<const clang::Expr*> arguments;
};
std::optional<Call> callOf(const clang::Stmt* node);

}  // namespace kiln::cuda
