#include "core/code/tracing/statement_kinds.h"

#include "core/base/model/cuda_names.h"
#include "core/code/analysis/nodes.h"
#include "core/code/tracing/conditions.h"

namespace kiln {
namespace {

bool namesOnlyMasks(const clang::Stmt* node) {
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(node)) return isMask(name->getDecl());
  return llvm::all_of(node->children(), namesOnlyMasks);
}

bool namesAMask(const clang::Stmt* node) {
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(node)) return isMask(name->getDecl());
  return llvm::any_of(node->children(), [](const clang::Stmt* child) { return child != nullptr && namesAMask(child); });
}

}  // namespace

std::vector<const clang::Stmt*> statementsWithin(const clang::Stmt* node) {
  if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(node)) return {block->body_begin(), block->body_end()};
  if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(node)) {
    if (branch->getElse() == nullptr) return {branch->getThen()};
    return {branch->getThen(), branch->getElse()};
  }
  if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(node)) return {loop->getBody()};
  if (const auto* loop = llvm::dyn_cast<clang::WhileStmt>(node)) return {loop->getBody()};
  if (const auto* loop = llvm::dyn_cast<clang::DoStmt>(node)) return {loop->getBody()};
  if (const auto* choice = llvm::dyn_cast<clang::SwitchStmt>(node)) return {choice->getBody()};
  if (const auto* label = llvm::dyn_cast<clang::SwitchCase>(node)) return {label->getSubStmt()};
  if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(node)) return {label->getSubStmt()};
  if (const auto* hinted = llvm::dyn_cast<clang::AttributedStmt>(node)) return {hinted->getSubStmt()};
  return {};
}

bool isMask(const clang::ValueDecl* variable) {
  const auto* alias = variable != nullptr ? variable->getType()->getAs<clang::TypedefType>() : nullptr;
  return alias != nullptr && alias->getDecl()->getName() == kMaskType;
}

bool isConditionCall(const clang::Stmt* node) {
  const auto* call = llvm::dyn_cast<clang::CallExpr>(node);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  return callee != nullptr && callee->getName() == kConditionFunction;
}

bool isUsersStatement(const clang::Stmt* node) {
  if (llvm::isa<clang::CompoundStmt, clang::NullStmt, clang::SwitchCase, clang::LabelStmt, clang::AttributedStmt>(node))
    return false;
  if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(node)) {
    const clang::Expr* test = branch->getCond();
    return !isConditionCall(test) && !(namesAMask(test) && namesOnlyMasks(test));
  }
  const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(node);
  if (declarations == nullptr) return !isConditionCall(node);
  return llvm::any_of(declarations->decls(), [](const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr || !variable->hasInit() || !variable->hasLocalStorage()) return false;
    return !isMask(variable) || !namesOnlyMasks(variable->getInit());
  });
}

}  // namespace kiln
