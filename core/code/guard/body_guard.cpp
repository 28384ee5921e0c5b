#include "core/code/guard/body_guard.h"

#include <fmt/core.h>

#include "core/code/analysis/nodes.h"
#include "core/code/analysis/types.h"

namespace kiln {
namespace {

// Whether the expression may be where a NaN or an infinity enters: arithmetic, a built-in, or a load from a buffer.
bool makesValue(const clang::Expr& expression) {
  if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(&expression))
    return operation->isAdditiveOp() || operation->isMultiplicativeOp() || operation->isCompoundAssignmentOp();
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression))
    return call->getDirectCallee() != nullptr && !call->getDirectCallee()->hasBody();
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(&expression);
  if (cast == nullptr) return llvm::isa<clang::AsTypeExpr>(expression);
  if (cast->getCastKind() == clang::CK_FloatingCast) return true;
  const clang::LangAS space = cast->getSubExpr()->getType().getAddressSpace();
  const bool fromBuffer = space == clang::LangAS::opencl_global || space == clang::LangAS::opencl_constant;
  return cast->getCastKind() == clang::CK_LValueToRValue && fromBuffer;
}

}  // namespace

BodyGuard::BodyGuard(const clang::FunctionDecl& function, GuardAim aim, ExpandedText& text, GuardTables& tables)
    : function_(function), context_(function.getASTContext()), aim_(aim), text_(text), tables_(tables) {}

void BodyGuard::rewrite() {
  for (const clang::ParmVarDecl* parameter : function_.parameters()) {
    if (hasSpan(parameter->getType())) spanOfVariable(*parameter);
  }
  findEscapes(function_.getBody());
  visit(function_.getBody());
}

void BodyGuard::findEscapes(const clang::Stmt* node) {
  if (node == nullptr) return;
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(node);
  if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) escaped_.insert(variableNamedBy(unary->getSubExpr()));
  for (const clang::Stmt* child : node->children()) findEscapes(child);
}

// Inner parts come first, since the text of the whole is put together from theirs.
void BodyGuard::visit(const clang::Stmt* node) {
  if (node == nullptr || llvm::isa<clang::ConstantExpr>(node) || !visited_.insert(node).second) return;
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(node)) {
    visitDeclarations(*declarations);
    return;
  }
  for (const clang::Stmt* child : node->children()) visit(child);
  guard(node);
  if (const auto* expression = llvm::dyn_cast<clang::Expr>(node)) watchResult(*expression);
}

void BodyGuard::visitDeclarations(const clang::DeclStmt& statement) {
  for (const clang::Decl* declaration : statement.decls()) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    // The value of a `constant` or static variable is the compiler's to work out.
    if (variable == nullptr || !variable->hasInit() || !variable->hasLocalStorage()) continue;
    const clang::Expr* value = variable->getInit();
    visit(value);
    if (!isTracked(variable) || !variable->getType()->isPointerType()) continue;
    const auto* braces = llvm::dyn_cast<clang::InitListExpr>(value);
    bind(braces != nullptr && braces->getNumInits() == 1 ? braces->getInit(0) : value, spanOfVariable(*variable));
  }
}

void BodyGuard::guard(const clang::Stmt* node) {
  if (const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(node)) {
    if (cast->getCastKind() == clang::CK_LValueToRValue) guardAccess(cast->getSubExpr(), Deed::Read);
  } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(node)) {
    if (unary->isIncrementDecrementOp()) guardAccess(unary->getSubExpr(), Deed::Update);
  } else if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(node)) {
    guardOperator(*operation);
  } else if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(node)) {
    if (choice->getType()->isPointerType()) followChoice(*choice);
  } else if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(node)) {
    if (function_.getReturnType()->isPointerType()) bind(exit->getRetValue(), "kiln->returned");
  } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(node)) {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    if (callee != nullptr && callee->hasBody()) followCall(*call, *callee);
    if (callee != nullptr && !callee->hasBody()) guardBuiltIn(*call, callee->getName());
  }
}

void BodyGuard::guardOperator(const clang::BinaryOperator& operation) {
  const clang::BinaryOperatorKind kind = operation.getOpcode();
  if (llvm::is_contained({clang::BO_Div, clang::BO_Rem, clang::BO_DivAssign, clang::BO_RemAssign}, kind))
    guardDivisor(operation);
  if (!operation.isAssignmentOp()) return;

  const clang::ValueDecl* variable = variableNamedBy(operation.getLHS());
  if (kind == clang::BO_Assign && isTracked(variable))
    bind(operation.getRHS(), spanOfVariable(*llvm::cast<clang::VarDecl>(variable)));
  guardAccess(operation.getLHS(), kind == clang::BO_Assign ? Deed::Write : Deed::Update);
}

// A divisor of zero becomes one.
void BodyGuard::guardDivisor(const clang::BinaryOperator& division) {
  const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&division);
  const clang::QualType result = compound != nullptr ? compound->getComputationResultType() : division.getType();
  if (!result->hasIntegerRepresentation()) return;
  const clang::Expr* divisor = division.getRHS()->IgnoreImpCasts();
  clang::Expr::EvalResult constant;
  if (division.getRHS()->EvaluateAsInt(constant, context_) && !constant.Val.getInt().isZero()) return;

  const bool isVector = divisor->getType()->isVectorType();
  const std::optional<std::string> type = valueTypeOf(*divisor, context_);
  if (!type) return;
  const std::string value = newTemporary(*type);
  const std::string isZero = fmt::format("{} == ({})0", value, *type);
  text_.replace(divisor,
                fmt::format("({0} = ({1}), kiln_divisor(kiln, {2}, {3}({4})), ({5})({4} ? ({5})1 : {0}))", value,
                            text_.textOf(divisor), tables_.checkAt(division.getOperatorLoc(), Deed::Divide),
                            isVector ? "any" : "", isZero, *type));
}

void BodyGuard::watchResult(const clang::Expr& expression) {
  if (aim_ != GuardAim::FirstNan && aim_ != GuardAim::FirstInfinity) return;
  if (!expression.getType()->hasFloatingRepresentation() || !makesValue(expression)) return;
  const std::optional<std::string> type = valueTypeOf(expression, context_);
  if (!type || type->starts_with("half") || expression.isEvaluatable(context_)) return;

  const std::string value = newTemporary(*type);
  const std::string test = fmt::format("{}({}({}))", expression.getType()->isVectorType() ? "any" : "",
                                       aim_ == GuardAim::FirstNan ? "isnan" : "isinf", value);
  const Deed deed = llvm::isa<clang::CastExpr>(expression) ? Deed::Read : Deed::Compute;
  text_.replace(&expression,
                fmt::format("({0} = ({1}), kiln_result(kiln, {2}, {3}), {0})", value, text_.textOf(&expression),
                            tables_.checkAt(expression.getExprLoc(), deed), test));
}

std::string BodyGuard::newTemporary(const std::string& type) {
  std::string name = fmt::format("kiln_{}", ++temporaries_);
  declarations_ += fmt::format("{} {};\n", type, name);
  return name;
}

}  // namespace kiln
