#include "core/code/tracing/operations.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/StringExtras.h>

namespace kiln {
namespace {

constexpr double kDivisionByConstant = 3;
constexpr double kFloatDivision = 8;
constexpr double kIntegerDivision = 20;
constexpr double kFastFunction = 4;
constexpr double kExactFunction = 20;
constexpr double kBarrier = 8;
constexpr double kImageAccess = 16;

// Doubles count twice.
double widthOf(clang::QualType type, const clang::ASTContext& context) {
  double lanes = 1;
  if (const auto* vector = type->getAs<clang::VectorType>()) {
    lanes = vector->getNumElements();
    type = vector->getElementType();
  }
  return type->isRealFloatingType() && context.getTypeSize(type) == 64 ? 2 * lanes : lanes;
}

bool isAnyOf(llvm::StringRef name, llvm::StringRef words) { return llvm::is_contained(llvm::split(words, ' '), name); }

double operationsOfBuiltIn(const clang::CallExpr& call, llvm::StringRef name, const clang::ASTContext& context) {
  if (name.starts_with("get_") || name.starts_with("vload") || name.starts_with("vstore")) return 0;
  if (name.ends_with("barrier")) return kBarrier;
  if (name.contains("_image")) return kImageAccess;
  const double width = std::max(widthOf(call.getType(), context),
                                call.getNumArgs() > 0 ? widthOf(call.getArg(0)->getType(), context) : 1);
  if (name.ends_with("length") || name.ends_with("distance") || name.ends_with("normalize"))
    return 2 * width + kFastFunction;
  if (name.starts_with("native_") || name.starts_with("half_") || isAnyOf(name, "sqrt rsqrt exp2 log2"))
    return kFastFunction * width;
  if (isAnyOf(name, "smoothstep fmod")) return (kFloatDivision + kFastFunction) * width;
  if (isAnyOf(name, "dot cross mix clamp fract mad fma")) return 2 * width;
  const bool isExact = isAnyOf(name,
                               "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sincos sinpi cospi "
                               "tanpi exp exp10 expm1 log log10 log1p pow pown powr rootn cbrt hypot erf erfc tgamma "
                               "lgamma remainder");
  return isExact ? kExactFunction * width : width;
}

double operationsOfOperator(const clang::BinaryOperator& operation, const clang::ASTContext& context) {
  const clang::BinaryOperatorKind kind = operation.getOpcode();
  if (kind == clang::BO_Assign || kind == clang::BO_Comma) return 0;
  const double width = widthOf(operation.getType(), context);
  if (!llvm::is_contained({clang::BO_Div, clang::BO_Rem, clang::BO_DivAssign, clang::BO_RemAssign}, kind)) return width;
  if (operation.getRHS()->isEvaluatable(context)) return kDivisionByConstant * width;
  return (operation.getType()->hasFloatingRepresentation() ? kFloatDivision : kIntegerDivision) * width;
}

double operationsOfNode(const clang::Stmt* node, const clang::ASTContext& context) {
  if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(node))
    return operationsOfOperator(*operation, context);
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(node)) return unary->isIncrementDecrementOp() ? 1 : 0;
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(node)) {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    return callee == nullptr || callee->hasBody() ? 0 : operationsOfBuiltIn(*call, callee->getName(), context);
  }
  return llvm::isa<clang::ConditionalOperator, clang::ArraySubscriptExpr>(node) ? 1 : 0;
}

}  // namespace

double operationsIn(const clang::Stmt* node, const clang::ASTContext& context) {
  if (node == nullptr || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(node)) return 0;
  const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(node);
  if (operation != nullptr && operation->isEvaluatable(context)) return 0;
  double operations = operationsOfNode(node, context);
  for (const clang::Stmt* child : node->children()) operations += operationsIn(child, context);
  return operations;
}

}  // namespace kiln
