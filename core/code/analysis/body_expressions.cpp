// The body walk's expressions, other than calls.
#include "core/code/analysis/body_walk.h"
#include "core/code/analysis/nodes.h"

namespace kiln {
namespace {

Trace constantTrace(const llvm::APSInt& value) {
  return Trace::constant(static_cast<std::int64_t>(value.getLimitedValue()));
}

// What a shift by `bits` multiplies or divides by, if that is known.
std::optional<Trace> factorOfShift(const Trace& bits) {
  const std::int64_t count = bits.constantValue().value_or(-1);
  if (count < 0 || count >= 32) return std::nullopt;
  return Trace::constant(std::int64_t{1} << count);
}

}  // namespace

using llvm::dyn_cast;

Trace BodyWalk::valueOf(const clang::Expr* expression) {
  expression = expression->IgnoreParens();
  if (llvm::isa<clang::IntegerLiteral, clang::UnaryExprOrTypeTraitExpr>(expression)) return constantValue(*expression);
  if (const auto* cast = dyn_cast<clang::CastExpr>(expression)) return castValue(*cast);
  if (const auto* bits = dyn_cast<clang::AsTypeExpr>(expression)) return reinterpreted(*bits);
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) return binaryValue(*binary);
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) return unaryValue(*unary);
  if (const auto* call = dyn_cast<clang::CallExpr>(expression)) return callValue(*call);
  if (const auto* list = dyn_cast<clang::InitListExpr>(expression)) return listValue(*list);
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(expression)) return valueOf(literal->getInitializer());
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expression)) {
    valueOf(choice->getCond());
    const Trace otherwise = valueOf(choice->getFalseExpr());
    return sumOf(valueOf(choice->getTrueExpr()), otherwise);
  }
  const auto* lanes = dyn_cast<clang::ExtVectorElementExpr>(expression);
  if (lanes != nullptr && !lanes->isArrow()) {
    const Trace whole = valueOf(lanes->getBase());
    return lanes->getNumElements() == 1 ? whole.lane(laneOf(*lanes)) : whole;
  }
  const auto* name = dyn_cast<clang::DeclRefExpr>(expression);
  if (name != nullptr && !variables_.contains(name->getDecl())) return constantValue(*name);
  return expression->isGLValue() ? load(placeOf(expression)) : mixOfChildren(expression);
}

Trace BodyWalk::mixOfChildren(const clang::Stmt* node) {
  Trace mix;
  for (const clang::Stmt* child : node->children()) {
    if (const auto* expression = llvm::dyn_cast_or_null<clang::Expr>(child)) {
      mix = mixOf(mix, valueOf(expression));
    } else {
      walk(child);
    }
  }
  return mix;
}

// Of a literal, a sizeof, an enumerator, or of a constant outside any function.
Trace BodyWalk::constantValue(const clang::Expr& expression) const {
  if (expression.isValueDependent()) return {};  // it holds an error
  clang::Expr::EvalResult result;
  const bool known = expression.getType()->isIntegerType() && expression.EvaluateAsInt(result, context_);
  return known ? constantTrace(result.Val.getInt()) : Trace{};
}

Trace BodyWalk::castValue(const clang::CastExpr& cast) {
  if (cast.getCastKind() == clang::CK_ArrayToPointerDecay) return placeOf(cast.getSubExpr()).address;
  const Trace value = valueOf(cast.getSubExpr());
  return cast.getCastKind() == clang::CK_FloatingToIntegral ? coordinateOf(value) : value;
}

Trace BodyWalk::listValue(const clang::InitListExpr& list) {
  Trace whole;
  Traces items;
  for (const clang::Expr* item : list.inits()) {
    items.push_back(valueOf(item));
    whole = mixOf(whole, items.back());
  }
  if (list.getType()->isVectorType()) whole.lanes = items;
  return whole;
}

// as_uint(uchar4) packs a colour, red lowest, and as_uchar4(uint) unpacks one.
Trace BodyWalk::reinterpreted(const clang::AsTypeExpr& bits) {
  Trace value = mixOf(valueOf(bits.getSrcExpr()), {});
  const bool packs = isFourBytes(bits.getSrcExpr()->getType());
  const bool unpacks = isFourBytes(bits.getType()) && value.loadedFrom >= 0;
  if (packs) value.shifts = Trace::kPacked;
  if (unpacks) evidence_.unpack(value.loadedFrom, Trace::kPacked);
  kernel_.blueHigh |= packs || unpacks;
  return value;
}

Trace BodyWalk::unaryValue(const clang::UnaryOperator& unary) {
  if (unary.getOpcode() == clang::UO_AddrOf) return placeOf(unary.getSubExpr()).address;
  if (unary.getOpcode() == clang::UO_Deref) return load(placeOf(&unary));
  if (!unary.isIncrementDecrementOp()) return valueOf(unary.getSubExpr());
  const Place place = placeOf(unary.getSubExpr());
  Trace value = load(place);
  value.moved = true;
  value.factor.reset();
  store(place, value);
  return value;
}

Trace BodyWalk::binaryValue(const clang::BinaryOperator& binary) {
  Trace right = valueOf(binary.getRHS());
  if (!binary.isAssignmentOp()) return combine(binary, valueOf(binary.getLHS()), right);
  const Place place = placeOf(binary.getLHS());
  if (!binary.isCompoundAssignmentOp()) {
    store(place, right);
    return right;
  }
  Trace value = combine(binary, load(place), right);
  // The new value holds all that was known of the old.
  if (place.variable != nullptr && !place.part) variables_[place.variable] = {};
  store(place, value);
  return value;
}

Trace BodyWalk::combine(const clang::BinaryOperator& binary, const Trace& left, const Trace& right) {
  clang::BinaryOperatorKind kind = binary.getOpcode();
  if (binary.isCompoundAssignmentOp()) kind = clang::BinaryOperator::getOpForCompoundAssignment(kind);
  switch (kind) {
    case clang::BO_Add:
    case clang::BO_Sub: return sumValue(binary, left, right);
    case clang::BO_Mul: return productOf(left, right);
    case clang::BO_Shl: return shiftedLeft(binary, left, right);
    case clang::BO_Shr: return shiftedRight(left, right);
    case clang::BO_Div:
      evidence_.divide(left, right, binary.getType()->hasFloatingRepresentation() ? Division::Real : Division::Whole);
      return quotientOf(left, right);
    case clang::BO_Rem: evidence_.divide(left, right, Division::Remainder); return sumOf(left, {});
    case clang::BO_Comma: return right;
    default:
      if (binary.isComparisonOp()) noteComparison(binary, left, right);
      return mixOf(left, right);
  }
}

Trace BodyWalk::sumValue(const clang::BinaryOperator& binary, const Trace& left, const Trace& right) {
  const clang::QualType leftType = binary.getLHS()->getType();
  if (leftType->isPointerType()) return advanced(left, right, leftType->getPointeeType());
  if (binary.getType()->isPointerType()) return advanced(right, left, binary.getType()->getPointeeType());
  evidence_.add(left, right);
  return sumOf(left, right);
}

Trace BodyWalk::shiftedLeft(const clang::BinaryOperator& binary, const Trace& left, const Trace& right) {
  if (right.constantValue() == 16 && mentionsBlue(binary.getLHS())) kernel_.blueHigh = true;
  const std::optional<Trace> factor = factorOfShift(right);
  return factor ? productOf(left, *factor) : mixOf(left, right);
}

Trace BodyWalk::shiftedRight(const Trace& left, const Trace& right) {
  const bool loaded = left.loadedFrom >= 0;
  if (loaded && right.constantValue() == 8) evidence_.unpack(left.loadedFrom, Trace::kShift8);
  if (loaded && right.constantValue() == 16) {
    evidence_.unpack(left.loadedFrom, Trace::kShift16);
    kernel_.blueHigh |= namesBlue(declaring_);
  }
  const std::optional<Trace> divisor = factorOfShift(right);
  return divisor ? quotientOf(left, *divisor) : mixOf(left, right);
}

void BodyWalk::noteComparison(const clang::BinaryOperator& binary, const Trace& left, const Trace& right) {
  // "x == spot" picks one work-item, where "x == width - 1" finds the border.
  const auto picksOne = [&](const clang::Expr* side) {
    return binary.isEqualityOp() && !inLoopCondition_ && variableNamedBy(side) != nullptr;
  };
  if (!picksOne(binary.getRHS())) evidence_.compare(left, right, inLoopCondition_);
  if (!picksOne(binary.getLHS())) evidence_.compare(right, left, inLoopCondition_);
  // In "for (…; j < n; …)", a j that comes from nothing else counts to the argument n.
  if (!inLoopCondition_ || binary.getOpcode() != clang::BO_LT) return;
  const clang::ValueDecl* counter = variableNamedBy(binary.getLHS());
  const bool boundIsArgument = right.arguments().size() == 1 && right.factor->constant == 1;
  if (counter != nullptr && !left.isInformative() && boundIsArgument)
    variables_[counter].countsTo = right.arguments()[0];
}

}  // namespace kiln
