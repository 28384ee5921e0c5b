#include "core/code/cuda/fractions.h"

#include <set>

namespace kiln::cuda {
namespace {

const clang::VarDecl* wholeParameterIn(const clang::Expr* value) {
  value = value->IgnoreParenCasts();
  // As in "width - 1".
  const auto* difference = dyn_cast<clang::BinaryOperator>(value);
  if (difference != nullptr && difference->getOpcode() == clang::BO_Sub) return wholeParameterIn(difference->getLHS());
  const clang::VarDecl* variable = variableOf(value);
  return llvm::isa_and_nonnull<clang::ParmVarDecl>(variable) && variable->getType()->isIntegerType() ? variable
                                                                                                     : nullptr;
}

class Coordinate {
public:
  explicit Coordinate(const clang::FunctionDecl& function) : context_(function.getASTContext()) {
    noteBounds(function.getBody());
  }

  bool isFraction(const clang::Expr* value) {
    follow(value);
    return isDivided_ && !isScaled_;
  }

private:
  void noteBounds(const clang::Stmt* node) {
    if (const auto* test = dyn_cast<clang::BinaryOperator>(node); test != nullptr && test->isRelationalOp())
      bounds_.insert({wholeParameterIn(test->getLHS()), wholeParameterIn(test->getRHS())});
    for (const clang::Stmt* part : partsOf(node)) noteBounds(part);
  }

  // A constant too large for a zoom or a count of tiles.
  bool mayBeASide(const clang::Expr* factor) const {
    constexpr int kLeastSide = 16;
    clang::Expr::EvalResult result;
    if (!factor->EvaluateAsRValue(result, context_)) return false;
    return result.Val.isInt() ? result.Val.getInt() >= kLeastSide
                              : result.Val.isFloat() && result.Val.getFloat().convertToDouble() >= kLeastSide;
  }

  void follow(const clang::Stmt* node) {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
      const clang::VarDecl* variable = variableOf(name);
      if (variable == nullptr || !seen_.insert(variable).second) return;
      isScaled_ |= wholeParameterIn(name) != nullptr;
      if (initialiserOf(*variable) != nullptr) follow(initialiserOf(*variable));
      return;
    }
    const auto* operation = dyn_cast<clang::BinaryOperator>(node);
    if (operation != nullptr && operation->getOpcode() == clang::BO_Mul)
      isScaled_ |= mayBeASide(operation->getLHS()) || mayBeASide(operation->getRHS());
    const bool divides =
        operation != nullptr && operation->getOpcode() == clang::BO_Div && operation->getType()->isFloatingType();
    const clang::VarDecl* divisor = divides ? wholeParameterIn(operation->getRHS()) : nullptr;
    if (divisor != nullptr && bounds_.contains(divisor)) {
      isDivided_ = true;
      return follow(operation->getLHS());
    }
    for (const clang::Stmt* part : partsOf(node)) follow(part);
  }

  const clang::ASTContext& context_;
  std::set<const clang::VarDecl*> bounds_;
  std::set<const clang::VarDecl*> seen_;
  bool isDivided_ = false;
  bool isScaled_ = false;  // some other whole argument has a part in it, which may be the texture's size
};

}  // namespace

bool seemsAFraction(const clang::Expr* coordinate, const clang::FunctionDecl& function) {
  return Coordinate(function).isFraction(coordinate);
}

}  // namespace kiln::cuda
