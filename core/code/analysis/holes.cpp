#include "core/code/analysis/holes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

#include <set>

#include "core/code/analysis/parse.h"

namespace kiln {
namespace {

using Functions = std::set<const clang::FunctionDecl*>;

void addFunctionsCalledIn(const clang::Stmt* node, Functions& called) {
  if (node == nullptr) return;
  const auto* call = llvm::dyn_cast<clang::CallExpr>(node);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  const clang::FunctionDecl* definition = callee != nullptr ? callee->getDefinition() : nullptr;
  if (definition != nullptr && called.insert(definition).second) addFunctionsCalledIn(definition->getBody(), called);
  for (const clang::Stmt* child : node->children()) addFunctionsCalledIn(child, called);
}

// Null for a place outside every body, as in a type or a signature.
const clang::FunctionDecl* functionAround(clang::SourceLocation place, const clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || !function->doesThisDeclarationHaveABody() || function->getBody() == nullptr) continue;
    const clang::CharSourceRange body = sources.getExpansionRange(function->getBody()->getSourceRange());
    if (place.isValid() && body.isValid() &&
        sources.isPointWithin(sources.getExpansionLoc(place), body.getBegin(), body.getEnd()))
      return function;
  }
  return nullptr;
}

}  // namespace

bool mayHaveHoles(const clang::FunctionDecl& kernel) {
  const clang::ASTContext& context = kernel.getASTContext();
  if (placesOfErrors(context).empty()) return false;
  // Clang reports nothing after a fatal error.
  if (context.getDiagnostics().hasFatalErrorOccurred()) return true;
  Functions used{&kernel};
  addFunctionsCalledIn(kernel.getBody(), used);
  return llvm::any_of(placesOfErrors(context), [&](clang::SourceLocation error) {
    const clang::FunctionDecl* function = functionAround(error, context);
    return function == nullptr || used.contains(function);
  });
}

}  // namespace kiln
