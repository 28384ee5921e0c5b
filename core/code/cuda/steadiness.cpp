#include "core/code/cuda/steadiness.h"

#include <clang/AST/ASTContext.h>

namespace kiln::cuda {
namespace {

// The variable that an assignment or an increment changes as a whole, and the value that it takes for that.
std::pair<const clang::VarDecl*, const clang::Expr*> updateIn(const clang::Expr* effect) {
  if (const auto sides = sidesOfAssignment(effect)) return {variableOf(sides->first), sides->second};
  const auto* unary = dyn_cast<clang::UnaryOperator>(effect);
  if (unary != nullptr && unary->isIncrementDecrementOp()) return {variableOf(unary->getSubExpr()), nullptr};
  return {};
}

const clang::BinaryOperator* asComma(const clang::Expr* expression) {
  const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
  return binary != nullptr && binary->isCommaOp() ? binary : nullptr;
}

bool isAlwaysTrue(const clang::Expr& test, const clang::ASTContext& context) {
  bool holds = false;
  return !test.isValueDependent() && test.EvaluateAsBooleanCondition(holds, context) && holds;
}

bool isPureFunction(const std::string& pattern) {
  return pattern.find("WARP") == std::string::npos && !pattern.starts_with("barrier") &&
         pattern.find("kiln_rank") == std::string::npos && !pattern.starts_with("printf") &&
         pattern.find("image") == std::string::npos && !pattern.starts_with("mem_fence");
}

}  // namespace

bool isLoop(const clang::Stmt* node) {
  return isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(node);
}

bool declaresInItsCondition(const clang::Stmt* loop) {
  if (const auto* counted = dyn_cast<clang::ForStmt>(loop)) return counted->getConditionVariable() != nullptr;
  const auto* plain = dyn_cast<clang::WhileStmt>(loop);
  return plain != nullptr && plain->getConditionVariable() != nullptr;
}

const clang::Stmt* targetOf(const clang::Stmt* jump, const std::vector<const clang::Stmt*>& around) {
  for (const clang::Stmt* control : llvm::reverse(around)) {
    if (isa<clang::BreakStmt>(jump) || (isa<clang::ContinueStmt>(jump) && isLoop(control))) return control;
  }
  return nullptr;
}

const clang::Expr* conditionOf(const clang::Stmt* node) {
  if (const auto* branch = dyn_cast<clang::IfStmt>(node)) return branch->getCond();
  if (const auto* loop = dyn_cast<clang::ForStmt>(node)) return loop->getCond();
  if (const auto* loop = dyn_cast<clang::WhileStmt>(node)) return loop->getCond();
  if (const auto* loop = dyn_cast<clang::DoStmt>(node)) return loop->getCond();
  if (const auto* loop = dyn_cast<clang::CXXForRangeStmt>(node)) return loop->getCond();
  const auto* cases = dyn_cast<clang::SwitchStmt>(node);
  return cases != nullptr ? cases->getCond() : nullptr;
}

Steadiness::Steadiness(const clang::FunctionDecl& function, const std::vector<bool>& parameters, bool allEnter,
                       const Variants& variants)
    : variants_(variants), function_(function) {
  for (unsigned i = 0; i < function.getNumParams(); ++i) {
    if (i >= parameters.size() || !parameters[i]) unsteady_.insert(function.getParamDecl(i));
  }
  if (!allEnter) ragged_.insert(nullptr);
  std::size_t known = 0;
  do {
    known = unsteady_.size() + ragged_.size();
    scan(function.getBody());
  } while (unsteady_.size() + ragged_.size() > known);
}

bool Steadiness::isSteady(const clang::VarDecl& variable) const {
  const clang::QualType type = variable.getType().getNonReferenceType();
  if (isEmptyClass(type)) return true;
  if (const std::optional<std::string> index = patternOf(variable)) return index != "get_local_id";
  const Home home = variants_.homeOf(variable);
  if (home == Home::Constant || home == Home::Setting) return !type->isArrayType();
  const bool isOwn = home == Home::Private && variable.getDeclContext() == &function_;
  const bool isValue =
      (type->isScalarType() || isa<clang::ParmVarDecl>(variable)) && !isLent(variable) && !type.isVolatileQualified();
  return isOwn ? isValue && !unsteady_.contains(&variable)
               : variable.isUsableInConstantExpressions(variable.getASTContext());
}

// A function that is one formula of its arguments, as a group's size() is.
bool Steadiness::isSteadyCall(const Call& call) const {
  const auto isSteadyValue = [&](const clang::Expr* value) {
    return depthOf(value->getType()) == 0 && isSteady(value);
  };
  if (call.callee == nullptr || !llvm::all_of(call.arguments, isSteadyValue)) return false;
  if (call.object != nullptr && !isEmptyClass(call.object->getType())) return false;
  if (const std::optional<std::string> pattern = patternOf(*call.callee)) return isPureFunction(*pattern);
  const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(call.callee->getBody());
  const auto* exit = body != nullptr && body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
  constexpr int kDeepest = 4;
  if (exit == nullptr || exit->getRetValue() == nullptr || nesting_ == kDeepest ||
      llvm::any_of(call.callee->parameters(), [](const auto* parameter) { return isLent(*parameter); }))
    return false;
  Steadiness inner(*call.callee, std::vector<bool>(call.arguments.size(), true), true, variants_);
  inner.nesting_ = nesting_ + 1;
  return inner.isSteady(exit->getRetValue());
}

bool Steadiness::isSteady(const clang::Stmt* expression) const {
  const clang::Expr* node = bare(llvm::cast<clang::Expr>(expression));
  if (const clang::VarDecl* variable = variableOf(node)) return isSteady(*variable);
  if (const std::optional<Call> call = callOf(node)) return isSteadyCall(*call);
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(node))
    return isa<clang::EnumConstantDecl, clang::FunctionDecl>(name->getDecl());
  const auto* unary = dyn_cast<clang::UnaryOperator>(node);
  const auto* member = dyn_cast<clang::MemberExpr>(node);
  const bool touchesMemory =
      isa<clang::ArraySubscriptExpr, clang::CXXThisExpr, clang::StmtExpr, clang::LambdaExpr>(node) ||
      (member != nullptr && member->isArrow()) ||
      (unary != nullptr && (unary->getOpcode() == clang::UO_Deref || unary->isIncrementDecrementOp()));
  if (touchesMemory || sidesOfAssignment(node)) return false;
  return llvm::all_of(partsOf(node), [&](const clang::Stmt* part) { return isSteady(part); });
}

bool Steadiness::isSteadyUpdate(const clang::Stmt* statement) const {
  const auto* effect = dyn_cast<clang::Expr>(statement);
  if (effect == nullptr) return false;
  if (const clang::BinaryOperator* comma = asComma(bare(effect)))
    return isSteadyUpdate(comma->getLHS()) && isSteadyUpdate(comma->getRHS());
  const clang::VarDecl* variable = updateIn(bare(effect)).first;
  return variable != nullptr && variable->getType()->isScalarType() && variants_.homeOf(*variable) == Home::Private &&
         isSteady(*variable);
}

bool Steadiness::isSteadyFrom(std::size_t depth) const {
  return std::all_of(controls_.begin() + static_cast<std::ptrdiff_t>(std::min(depth, controls_.size())),
                     controls_.end(), std::mem_fn(&Control::isSteady));
}

// Any use but a plain reading may change it.
void Steadiness::scanUses(const clang::Stmt* node, bool isRead) {
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
    if (!isRead && !name->getType().isConstQualified()) unsteady_.insert(variableOf(name));
    return;
  }
  if (isa<clang::StmtExpr>(node)) return scan(llvm::cast<clang::StmtExpr>(node)->getSubStmt());
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(node);
  const bool reads = cast != nullptr && (cast->getCastKind() == clang::CK_LValueToRValue ||
                                         (cast->getCastKind() == clang::CK_NoOp && cast->getType().isConstQualified()));
  const bool passesOn = isa<clang::ParenExpr, clang::MemberExpr, clang::ConditionalOperator>(node);
  for (const clang::Stmt* part : partsOf(node)) scanUses(part, reads || (passesOn && isRead));
}

void Steadiness::scanEffect(const clang::Expr* effect) {
  effect = bare(effect);
  if (const clang::BinaryOperator* comma = asComma(effect)) {
    scanEffect(comma->getLHS());
    scanEffect(comma->getRHS());
    // Half of it cannot be run for all threads.
    if (!isSteadyUpdate(effect)) scanUses(effect, false);
    return;
  }
  const auto [variable, value] = updateIn(effect);
  if (variable == nullptr || !variable->getType()->isScalarType()) return scanUses(effect, false);
  if (value != nullptr) scanUses(value, false);
  if ((value != nullptr && !isSteady(value)) || !isSteadyFrom(depths_[variable])) unsteady_.insert(variable);
}

void Steadiness::scanJump(const clang::Stmt* jump) {
  std::size_t target = controls_.size();
  const auto isTarget = [&](const clang::Stmt* node) {
    return isLoop(node) || (isa<clang::BreakStmt>(jump) && isa<clang::SwitchStmt>(node));
  };
  while (target > 0 && (isa<clang::ReturnStmt>(jump) || !isTarget(controls_[target - 1].statement))) --target;
  if (!isSteadyFrom(target)) ragged_.insert(target > 0 ? controls_[target - 1].statement : nullptr);
  if (!isa<clang::ReturnStmt>(jump) || !isRagged(nullptr)) return;
  // Such a return only clears a mask, so a loop with no end of its own must look at the masks.
  for (const Control& control : controls_) {
    const clang::Expr* test = conditionOf(control.statement);
    if (isLoop(control.statement) && (test == nullptr || isAlwaysTrue(*test, function_.getASTContext())))
      ragged_.insert(control.statement);
  }
}

void Steadiness::scanControl(const clang::Stmt* node, const clang::Expr* condition) {
  const auto* loop = dyn_cast<clang::ForStmt>(node);
  const clang::Stmt* start = loop != nullptr ? loop->getInit() : nullptr;
  if (start != nullptr) scan(start);
  // The cases of a switch cannot be taken apart, so nothing that they set is steady.
  const bool holds = (condition == nullptr || isSteady(condition)) && !isRagged(node) && !isa<clang::SwitchStmt>(node);
  controls_.push_back({node, holds});
  for (const clang::Stmt* part : partsOf(node)) {
    if (part == condition) {
      scanUses(part, false);
    } else if (part != start) {
      scan(part);
    }
  }
  controls_.pop_back();
}

void Steadiness::scan(const clang::Stmt* node) {
  if (const auto* effect = dyn_cast<clang::Expr>(node)) return scanEffect(effect);
  if (isLoop(node) || conditionOf(node) != nullptr) return scanControl(node, conditionOf(node));
  if (isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(node)) scanJump(node);
  const auto* declarations = dyn_cast<clang::DeclStmt>(node);
  if (declarations == nullptr) {
    for (const clang::Stmt* part : partsOf(node)) scan(part);
    return;
  }
  for (const clang::Decl* declaration : declarations->decls()) {
    const auto* variable = dyn_cast<clang::VarDecl>(declaration);
    if (variable != nullptr) depths_[variable] = controls_.size();
    if (variable == nullptr || initialiserOf(*variable) == nullptr) continue;
    scanUses(initialiserOf(*variable), false);
    if (!isSteady(initialiserOf(*variable))) unsteady_.insert(variable);
  }
}

}  // namespace kiln::cuda
