// What any rewrite of a program's functions and accesses must know of Clang's tree.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/model/program.h"
#include "core/code/analysis/clang_setup.h"
#include "core/code/guard/expanded_text.h"

namespace kiln {

// Parses the program, and calls `rewrite` with its tree and its tokens. Returns the error that prevents that, if any.
std::optional<Diagnostic> rewriteProgram(const Program& program, const ClangSetup& setup,
                                         const std::function<void(const clang::ASTContext&, ExpandedText&)>& rewrite);

// Each declaration of each function that has a body.
std::vector<const clang::FunctionDecl*> functionsOfProgram(const clang::ASTContext& context);

// Adds the definitions of all that `node` calls, however indirectly. Each comes after those that it calls itself.
void collectCallees(const clang::Stmt* node, std::vector<const clang::FunctionDecl*>& called);

// Adds parameters to one declaration, and statements to the top of its body if it has one.
void extendFunction(ExpandedText& text, const clang::FunctionDecl& function, const std::string& moreParameters,
                    const std::string& prologue);

// A kernel that another calls gets a second copy, with this name and the signature of a plain function.
inline std::string calledCopyOf(const clang::FunctionDecl& kernel) { return "kiln_called_" + kernel.getNameAsString(); }

// The text of that copy, to follow one declaration of the kernel. A prototype's semicolon comes after it.
std::string calledCopyText(const ExpandedText& text, const clang::FunctionDecl& kernel,
                           const std::string& moreParameters, const std::string& prologue);

// "__global" for memory of that `type`. The functions of the runtimes end with this word.
std::string spaceWordOf(clang::QualType type);

// For numbers and vectors. It uses none of the user's typedefs, which may be unknown at the function's top.
std::optional<std::string> valueTypeOf(const clang::Expr& expression, const clang::ASTContext& context);

// Nothing for a struct that has no name.
std::optional<std::string> pointerTypeTo(clang::QualType type, const clang::ASTContext& context);

bool isPackedMember(const clang::Expr* place);

// What must be reached in the stead of `place`: an lvalue, or a pointer that stands before `->`. The lanes of a vector
// have no address, and a pointer to a packed member would promise an alignment that it does not have.
const clang::Expr* addressablePart(const clang::Expr* place);

// Without a conversion to the generic space, which is made again around whatever takes the pointer's place.
const clang::Expr* pointerAsWritten(const clang::Expr* pointer);

bool isAtomicBuiltIn(llvm::StringRef name);
// As sincos does.
bool givesResultByPointer(llvm::StringRef name);

// What a call of vload4, vstore_half and their kin touches, in elements of its pointer.
struct VectorAccess {
  const clang::Expr* index;
  const clang::Expr* pointer;
  std::size_t lanes;
  std::size_t stride;  // for each step of the index
  bool isAligned;
};
VectorAccess vectorAccessOf(const clang::CallExpr& call, llvm::StringRef name);

}  // namespace kiln
