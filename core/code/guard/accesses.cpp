// BodyGuard: reads and writes through `[]`, `*` and `->`.
#include <fmt/core.h>

#include "core/code/analysis/types.h"
#include "core/code/guard/body_guard.h"

namespace kiln {
namespace {

// The array that `pointer` is the start of, if it is written as one.
const clang::Expr* arrayBehind(const clang::Expr* pointer) {
  const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(pointer->IgnoreParens());
  const bool decays = cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay;
  return decays ? cast->getSubExpr()->IgnoreParens() : nullptr;
}

// The array or struct that `place` is directly a part of. Null if a pointer leads to it.
const clang::Expr* wholeAround(const clang::Expr* place) {
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place)) return arrayBehind(element->getBase());
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(place);
  return member != nullptr && !member->isArrow() ? member->getBase()->IgnoreParens() : nullptr;
}

bool liesInPackedStruct(const clang::Expr* place) {
  return place != nullptr && (isPackedMember(place) || liesInPackedStruct(wholeAround(place)));
}

// A variable, or a part of one that constants pick.
bool isSurelyInside(const clang::Expr* place, const clang::ASTContext& context) {
  if (!llvm::isa<clang::ArraySubscriptExpr, clang::MemberExpr, clang::UnaryOperator>(place)) return true;
  const clang::Expr* whole = wholeAround(place);
  if (whole == nullptr) return false;
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place)) {
    const clang::ConstantArrayType* array = context.getAsConstantArrayType(whole->getType());
    clang::Expr::EvalResult index;
    if (array == nullptr || !element->getIdx()->EvaluateAsInt(index, context)) return false;
    if (index.Val.getInt().isNegative() || index.Val.getInt().uge(array->getSize().getZExtValue())) return false;
  }
  return isSurelyInside(whole, context);
}

int useBitsOf(Deed deed) {
  constexpr int kRead = 1;
  constexpr int kWrite = 2;
  if (deed == Deed::Update) return kRead | kWrite;
  return deed == Deed::Write ? kWrite : kRead;
}

}  // namespace

void BodyGuard::guardAccess(const clang::Expr* place, Deed deed) {
  const clang::Expr* part = addressablePart(place);
  if (!part->isLValue()) {
    if (part->getType()->isPointerType()) guardPointee(part, deed);
    return;
  }
  if (isSurelyInside(part, context_)) return;

  const std::optional<std::string> member = narrowToMember(part);
  const clang::QualType type = part->getType();
  const Target target{.pointer = "&" + text_.textOf(part),
                      .span = member ? *member : spanOfPlace(part),
                      .type = type,
                      .bytes = bytesOf(type, context_).value_or(1),
                      .alignment = liesInPackedStruct(part)
                                       ? 1U
                                       : static_cast<std::size_t>(context_.getTypeAlignInChars(type).getQuantity())};
  if (const auto pointer = checked(target, part->getBeginLoc(), deed)) text_.replace(part, "(*" + *pointer + ")");
}

// For `s.weights[i]`, a span of `weights` alone. An array of one element may stand for any number, so it gets none.
std::optional<std::string> BodyGuard::narrowToMember(const clang::Expr* place) {
  const clang::Expr* array = wholeAround(place);
  while (array != nullptr && !(llvm::isa<clang::MemberExpr>(array) && array->getType()->isArrayType()))
    array = wholeAround(array);
  if (array == nullptr) return std::nullopt;
  const clang::ConstantArrayType* type = context_.getAsConstantArrayType(array->getType());
  if (type == nullptr || type->getSize().ule(1)) return std::nullopt;
  const std::optional<std::string> pointerType = pointerTypeTo(type->getElementType(), context_);
  if (!pointerType) return std::nullopt;

  std::string span = newSpan();
  const std::uint32_t region = tables_.regionOf(*llvm::cast<clang::MemberExpr>(array)->getMemberDecl());
  text_.replace(array, fmt::format("(({})kiln_member{}({}, {}, {}, {}, {}))", *pointerType,
                                   spaceWordOf(type->getElementType()), text_.textOf(array), span, spanOfPlace(array),
                                   bytesOf(array->getType(), context_).value_or(0), region));
  return span;
}

// One element.
BodyGuard::Target BodyGuard::targetOf(const clang::Expr* pointer) {
  const clang::QualType type = pointer->getType()->getPointeeType();
  return {.pointer = text_.textOf(pointer),
          .span = spanOfPointer(pointer),
          .type = type,
          .bytes = bytesOf(type, context_).value_or(1),
          .alignment = static_cast<std::size_t>(context_.getTypeAlignInChars(type).getQuantity())};
}

// Code for a pointer to the target, or to a sink.
std::optional<std::string> BodyGuard::checked(const Target& target, clang::SourceLocation where, Deed deed) {
  const std::optional<std::string> type = pointerTypeTo(target.type, context_);
  if (!type) {
    tables_.noteUnchecked(where);
    return std::nullopt;
  }
  tables_.needSink(target.type.getAddressSpace(), target.bytes);
  return fmt::format("(({})kiln_at{}(kiln, {}, {}, {}, {}, {}, {}, {}))", *type, spaceWordOf(target.type),
                     tables_.checkAt(where, deed), target.pointer, target.offset, target.span, target.bytes,
                     target.alignment, useBitsOf(deed));
}

void BodyGuard::guardPointee(const clang::Expr* pointer, Deed deed) {
  pointer = pointerAsWritten(pointer);
  const auto* address = llvm::dyn_cast<clang::UnaryOperator>(pointer->IgnoreParenImpCasts());
  const bool isAddress = address != nullptr && address->getOpcode() == clang::UO_AddrOf;
  if (isAddress && isSurelyInside(address->getSubExpr()->IgnoreParens(), context_)) return;
  if (const auto safe = checked(targetOf(pointer), pointer->getBeginLoc(), deed)) text_.replace(pointer, *safe);
}

}  // namespace kiln
