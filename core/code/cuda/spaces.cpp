// The memory that each expression points into or lies in, by what is known so far.
#include <clang/AST/Attr.h>

#include "core/code/cuda/variants.h"

namespace kiln::cuda {
namespace {

Levels behind(Space home, Levels levels) {
  levels.insert(levels.begin(), home);
  return levels;
}

Space firstOf(const Levels& levels) { return levels.empty() ? Space::Unknown : levels[0]; }

Levels mergedLevels(Levels one, const Levels& other) {
  one.resize(std::max(one.size(), other.size()));
  for (std::size_t i = 0; i < other.size(); ++i) {
    if (other[i] != Space::Unknown && other[i] != one[i]) one[i] = one[i] == Space::Unknown ? other[i] : Space::Mixed;
  }
  return one;
}

}  // namespace

void Variants::learn(Levels& known, const Levels& found) {
  const Levels merged = mergedLevels(known, found);
  hasLearnt_ |= merged != known;
  known = merged;
}

Home Variants::homeOf(const clang::VarDecl& variable) const {
  if (variable.hasAttr<clang::CUDASharedAttr>())
    return variable.hasExternalStorage() ? Home::DynamicShared : Home::Shared;
  if (variable.hasLocalStorage()) return Home::Private;
  if (isTexture(variable.getType())) return Home::Texture;
  const bool isConstant = variable.hasAttr<clang::CUDAConstantAttr>();
  const bool isOnDevice = variable.hasAttr<clang::CUDADeviceAttr>() || variable.isStaticLocal();
  const clang::Expr* value = initialiserOf(variable);
  const auto* made = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(value);
  // A class in __constant__ memory must have a constructor that does nothing.
  const bool hasValue = value != nullptr && (made == nullptr || made->getNumArgs() > 0);
  if (hasValue && variable.getType().isConstant(context_)) return Home::Constant;
  const bool keepsItsValue = hasValue && !setByTheHost_.contains(variable.getNameAsString());
  if (isConstant) return keepsItsValue ? Home::Constant : Home::Setting;
  if (isOnDevice) return keepsItsValue && !written_.contains(&variable) ? Home::Constant : Home::Device;
  return Home::Host;
}

const clang::FieldDecl* Variants::captureOf(const clang::ValueDecl* variable, const Variant& in) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&in.function());
  if (method == nullptr || !method->getParent()->isLambda()) return nullptr;
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
  clang::FieldDecl* self = nullptr;
  method->getParent()->getCaptureFields(captures, self);
  return variable == nullptr ? self : captures.lookup(variable);
}

Levels Variants::ofMember(Space home, const clang::FieldDecl& field) {
  return field.getType()->isReferenceType() ? fields_[&field] : behind(home, fields_[&field]);
}

Levels Variants::ofVariable(const clang::VarDecl& variable, Variant& in) {
  if (const clang::FieldDecl* capture = captureOf(&variable, in)) return ofMember(firstOf(in.key.self), *capture);
  const bool isNumber = variable.getType()->isScalarType();
  switch (homeOf(variable)) {
    case Home::Constant: return {isNumber ? Space::Private : Space::Constant};
    case Home::Setting: return {variable.getType()->isArrayType() ? Space::Constant : Space::Private};
    case Home::Device: return {Space::Global};
    case Home::Shared:
    case Home::DynamicShared: return {Space::Local};
    default: return isLent(variable) ? in.pointers[&variable] : behind(Space::Private, in.pointers[&variable]);
  }
}

Levels Variants::ofCall(const Call& call, bool asPlace, Variant& in) {
  const Variant* callee = calledBy(call, in);
  if (callee == nullptr) return asPlace ? Levels{Space::Private} : Levels();
  return asPlace && !returnsPlace(callee->function()) ? behind(Space::Private, callee->result) : callee->result;
}

Levels Variants::ofPlace(const clang::Expr* place, Variant& in) {
  place = bare(place);
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(place))
    return behind(Space::Private, ofValue(temporary->getSubExpr(), in));
  if (!place->isGLValue()) return behind(Space::Private, ofValue(place, in));
  if (const clang::VarDecl* variable = variableOf(place)) return ofVariable(*variable, in);
  if (const auto sides = sidesOfAssignment(place)) return ofPlace(sides->first, in);
  if (const std::optional<Call> call = callOf(place)) return ofCall(*call, true, in);
  if (const auto* item = dyn_cast<clang::ArraySubscriptExpr>(place)) return ofValue(item->getBase(), in);
  if (const auto* cast = dyn_cast<clang::CastExpr>(place)) return ofPlace(cast->getSubExpr(), in);
  if (const auto* comma = dyn_cast<clang::BinaryOperator>(place)) return ofPlace(comma->getRHS(), in);
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(place))
    return unary->getOpcode() == clang::UO_Deref ? ofValue(unary->getSubExpr(), in) : ofPlace(unary->getSubExpr(), in);
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(place))
    return mergedLevels(ofPlace(choice->getTrueExpr(), in), ofPlace(choice->getFalseExpr(), in));
  if (const auto* member = dyn_cast<clang::MemberExpr>(place);
      member != nullptr && isa<clang::FieldDecl>(member->getMemberDecl())) {
    const Levels base = member->isArrow() ? ofValue(member->getBase(), in) : ofPlace(member->getBase(), in);
    return ofMember(firstOf(base), *llvm::cast<clang::FieldDecl>(member->getMemberDecl()));
  }
  const auto* name = dyn_cast<clang::DeclRefExpr>(place);
  const auto* binding = name != nullptr ? dyn_cast<clang::BindingDecl>(name->getDecl()) : nullptr;
  if (binding != nullptr && binding->getBinding() != nullptr) return ofPlace(binding->getBinding(), in);
  return {isa<clang::StringLiteral>(place) ? Space::Constant : Space::Private};
}

Levels Variants::ofValue(const clang::Expr* pointer, Variant& in) {
  pointer = bare(pointer);
  if (depthOf(pointer->getType()) == 0) return {};
  if (pointer->isGLValue()) {
    const Levels place = ofPlace(pointer, in);
    return place.empty() ? place : Levels(place.begin() + 1, place.end());
  }
  if (const std::optional<Call> call = callOf(pointer)) return ofCall(*call, false, in);
  if (isa<clang::CXXThisExpr>(pointer))
    return captureOf(nullptr, in) != nullptr ? fields_[captureOf(nullptr, in)] : in.key.self;
  const auto* cast = dyn_cast<clang::CastExpr>(pointer);
  if (cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay) return ofPlace(cast->getSubExpr(), in);
  const auto* unary = dyn_cast<clang::UnaryOperator>(pointer);
  if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) return ofPlace(unary->getSubExpr(), in);
  const auto* binary = dyn_cast<clang::BinaryOperator>(pointer);
  if (binary != nullptr && binary->isCommaOp()) return ofValue(binary->getRHS(), in);
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(pointer))
    return mergedLevels(ofValue(choice->getTrueExpr(), in), ofValue(choice->getFalseExpr(), in));
  // A cast, a sum or a list points where its operands do.
  Levels levels;
  for (const clang::Stmt* part : partsOf(pointer)) {
    if (const auto* operand = dyn_cast<clang::Expr>(part)) levels = mergedLevels(levels, ofValue(operand, in));
  }
  return levels;
}

Levels Variants::ofInitialiser(const clang::Expr* value, bool isLent, Variant& in) {
  return isLent ? ofPlace(value, in) : ofValue(value, in);
}

void Variants::learnOfStore(const clang::Expr* place, const clang::Expr* value, Variant& in) {
  if (!place->getType()->isPointerType()) return;
  place = bare(place);
  for (const auto* item = dyn_cast<clang::ArraySubscriptExpr>(place);
       item != nullptr && item->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
       item = dyn_cast<clang::ArraySubscriptExpr>(place))
    place = item->getBase()->IgnoreParenImpCasts();
  const Levels found = ofValue(value, in);
  if (const clang::VarDecl* variable = variableOf(place))
    return learn(in.pointers[variable], isLent(*variable) ? behind(Space::Unknown, found) : found);
  const auto* member = dyn_cast<clang::MemberExpr>(place);
  const auto* field = member != nullptr ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  if (field != nullptr) learn(fields_[field], found);
}

}  // namespace kiln::cuda
