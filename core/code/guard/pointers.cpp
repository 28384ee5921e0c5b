// BodyGuard: which span a pointer has. Each span is given as code for its address. What lies there is right once the
// pointer's own expression has been evaluated.
#include <fmt/core.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/nodes.h"
#include "core/code/analysis/types.h"
#include "core/code/guard/body_guard.h"

namespace kiln {

std::string BodyGuard::newSpan() {
  const std::string name = fmt::format("kiln_{}", ++temporaries_);
  declarations_ += fmt::format("kiln_span {} = {{0}};\n", name);
  return "&" + name;
}

std::string BodyGuard::unknownSpan() {
  tables_.noteUnknownRegion();
  return fmt::format("kiln_whole({}, 0, 0, KILN_UNKNOWN)", newSpan());
}

std::string BodyGuard::spanOfVariable(const clang::VarDecl& variable) {
  std::string& span = variableSpans_[&variable];
  if (span.empty()) span = newSpan();
  return span;
}

// Whether every change of the variable is in sight.
bool BodyGuard::isTracked(const clang::ValueDecl* variable) const {
  const auto* own = llvm::dyn_cast_or_null<clang::VarDecl>(variable);
  if (own == nullptr || !hasSpan(own->getType()) || escaped_.contains(own)) return false;
  return own->hasLocalStorage() && own->getType().getAddressSpace() != clang::LangAS::opencl_local;
}

std::string BodyGuard::spanOfPointer(const clang::Expr* pointer) {
  pointer = pointer->IgnoreParens();
  if (const auto result = resultSpans_.find(pointer); result != resultSpans_.end()) return result->second;
  if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(pointer)) return spanOfCast(*cast);
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(pointer); name != nullptr && isTracked(name->getDecl()))
    return spanOfVariable(*llvm::cast<clang::VarDecl>(name->getDecl()));

  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(pointer)) {
    if (unary->getOpcode() == clang::UO_AddrOf) return spanOfPlace(unary->getSubExpr());
    if (unary->isIncrementDecrementOp()) return spanOfPointer(unary->getSubExpr());
  }
  if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(pointer)) {
    const bool fromRight = operation->isCommaOp() || !operation->getLHS()->getType()->isPointerType();
    return spanOfPointer(fromRight ? operation->getRHS() : operation->getLHS());
  }
  return unknownSpan();
}

std::string BodyGuard::spanOfCast(const clang::CastExpr& cast) {
  if (cast.getCastKind() == clang::CK_NullToPointer) return newSpan();
  if (cast.getCastKind() == clang::CK_ArrayToPointerDecay) return spanOfPlace(cast.getSubExpr());
  return hasSpan(cast.getSubExpr()->getType()) ? spanOfPointer(cast.getSubExpr()) : unknownSpan();
}

// The span that holds an lvalue. That of a row is the whole array, since sound code walks from one row into the next.
std::string BodyGuard::spanOfPlace(const clang::Expr* place) {
  place = place->IgnoreParens();
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place)) return spanOfPointer(element->getBase());
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(place))
    return member->isArrow() ? spanOfPointer(member->getBase()) : spanOfPlace(member->getBase());
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(place)) return spanOfPointer(unary->getSubExpr());

  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(place);
  const std::optional<std::size_t> bytes = name != nullptr ? bytesOf(name->getType(), context_) : std::nullopt;
  if (!bytes) return unknownSpan();
  const clang::ValueDecl& variable = *name->getDecl();
  return fmt::format("kiln_whole({}, kiln_address{}(&{}), sizeof({}), {})", newSpan(), spaceWordOf(name->getType()),
                     variable.getNameAsString(), variable.getNameAsString(), tables_.regionOf(variable));
}

// Has the pointer leave its span in `span`. It is then a pointer to void, which C converts where it is assigned.
void BodyGuard::bind(const clang::Expr* pointer, const std::string& span) {
  const std::string source = spanOfPointer(pointer);
  text_.replace(pointer, fmt::format("kiln_bind{}(({}), {}, {})", spaceWordOf(pointer->getType()->getPointeeType()),
                                     text_.textOf(pointer), span, source));
}

void BodyGuard::followChoice(const clang::ConditionalOperator& choice) {
  const std::optional<std::string> type = pointerTypeTo(choice.getType()->getPointeeType(), context_);
  if (!type) return;
  const std::string span = newSpan();
  bind(choice.getTrueExpr(), span);
  bind(choice.getFalseExpr(), span);
  text_.replace(&choice, fmt::format("(({})({}))", *type, text_.textOf(&choice)));
  resultSpans_[&choice] = span;
}

void BodyGuard::followCall(const clang::CallExpr& call, const clang::FunctionDecl& callee) {
  std::string more = call.getNumArgs() == 0 ? "kiln" : ", kiln";
  for (const clang::Expr* argument : call.arguments()) {
    if (hasSpan(argument->getType())) more += ", " + spanOfPointer(argument);
  }
  text_.replace(call.getRParenLoc(), more + ")");
  if (isOpenClKernel(callee)) text_.replace(call.getCallee(), calledCopyOf(callee));
  if (!call.getType()->isPointerType()) return;

  // The next call would overwrite the span that this one returns.
  const std::optional<std::string> type = pointerTypeTo(call.getType()->getPointeeType(), context_);
  if (!type) return;
  const std::string span = newSpan();
  text_.replace(&call, fmt::format("(({})kiln_bind{}({}, {}, kiln->returned))", *type,
                                   spaceWordOf(call.getType()->getPointeeType()), text_.textOf(&call), span));
  resultSpans_[&call] = span;
}

}  // namespace kiln
