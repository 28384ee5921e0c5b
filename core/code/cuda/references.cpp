#include "core/code/cuda/references.h"

#include <clang/AST/Attr.h>

#include <map>

namespace kiln::cuda {
namespace {

bool takesAddressOf(const clang::VarDecl& variable, const clang::Stmt* node) {
  const auto* unary = dyn_cast<clang::UnaryOperator>(node);
  if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf && variableOf(unary->getSubExpr()) == &variable)
    return true;
  return llvm::any_of(partsOf(node), [&](const clang::Stmt* part) { return takesAddressOf(variable, part); });
}

bool seesOuterChanges(const clang::FunctionDecl& function);

bool seesOuterChangesIn(const clang::Stmt* node) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(node);
  const clang::VarDecl* variable = name != nullptr ? variableOf(name) : nullptr;
  if (variable != nullptr) {
    const bool isOuter = !variable->hasLocalStorage() && !variable->hasAttr<clang::CUDAConstantAttr>();
    return isOuter && !variable->getType().isConstant(variable->getASTContext()) && !isTexture(variable->getType());
  }
  const std::optional<Call> call = callOf(node);
  return (call && call->callee != nullptr && seesOuterChanges(*call->callee)) ||
         llvm::any_of(partsOf(node), seesOuterChangesIn);
}

// Whether it, or what it calls, names a variable that outlives it, or waits while other threads write.
bool seesOuterChanges(const clang::FunctionDecl& function) {
  if (function.getBody() == nullptr) return patternOf(function).value_or("").starts_with("barrier(");
  // This is asked at each use of each reference, so the answers are kept as long as the tree is.
  static thread_local std::map<const clang::FunctionDecl*, bool> known;
  if (known.empty()) function.getASTContext().AddDeallocation([](void* /*nothing*/) { known.clear(); }, nullptr);
  const auto [answer, isNew] = known.try_emplace(&function);
  if (isNew) answer->second = seesOuterChangesIn(function.getBody());
  return answer->second;
}

bool hasPartOfType(clang::QualType whole, const clang::Type* wanted) {
  const clang::Type* element = whole.getCanonicalType()->getBaseElementTypeUnsafe();
  const clang::CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return element == wanted;
  const auto hasOne = [&](const auto& part) { return hasPartOfType(part.getType(), wanted); };
  return llvm::any_of(record->bases(), hasOne) || llvm::any_of(llvm::make_pointee_range(record->fields()), hasOne);
}

// Whether `function` could see an object of this type change by some other way than the reference to it.
bool mayChange(const clang::FunctionDecl& function, clang::QualType type) {
  const auto leadsToIt = [&](const clang::ParmVarDecl* parameter) {
    const clang::QualType other = parameter->getType()->getPointeeType();
    if (holdsPointer(other.isNull() ? parameter->getType() : other)) return true;
    if (other.isNull() || other.isConstant(function.getASTContext())) return false;
    const clang::Type* element = other.getCanonicalType()->getBaseElementTypeUnsafe();
    return element->isRecordType() || element->isVoidType() || hasPartOfType(type, element);
  };
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(&function); method != nullptr && method->isInstance()) {
    const bool changesItsObject = !method->isConst() && !isa<clang::CXXConstructorDecl>(method);
    if (changesItsObject || holdsPointer(method->getFunctionObjectParameterType())) return true;
  }
  return llvm::any_of(function.parameters(), leadsToIt) || seesOuterChanges(function);
}

bool isCheapToCopy(clang::QualType type, const clang::ASTContext& context) {
  constexpr int kMostBytes = 64;
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (type->isArrayType() || type->isIncompleteType() || type.isVolatileQualified() ||
      (record != nullptr && record->isInvalidDecl()))
    return false;
  return context.getTypeSizeInChars(type).getQuantity() <= kMostBytes;
}

bool leaksAPointer(const clang::FunctionDecl& function) {
  return holdsPointer(function.getReturnType().getNonReferenceType()) || returnsPlace(function);
}

// A member function that ends by returning a member or an element, which may change while the result is held.
bool isAccessor(const clang::FunctionDecl& function) {
  const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
  const auto* exit = body != nullptr ? llvm::dyn_cast_or_null<clang::ReturnStmt>(body->body_back()) : nullptr;
  if (!isa<clang::CXXMethodDecl>(function) || exit == nullptr || exit->getRetValue() == nullptr) return false;
  const clang::Expr* place = bare(exit->getRetValue());
  return isa<clang::MemberExpr, clang::ArraySubscriptExpr>(place) && variableOf(place) == nullptr;
}

bool isOwnAddress(const clang::Expr* pointer);

// Whether it lies in the object of the member function that names it.
bool isOwnPlace(const clang::Expr* place) {
  place = place->IgnoreParenImpCasts();
  if (const auto* member = dyn_cast<clang::MemberExpr>(place)) {
    if (member->getMemberDecl()->getType()->isReferenceType()) return false;
    return member->isArrow() ? isOwnAddress(member->getBase()) : isOwnPlace(member->getBase());
  }
  if (const auto* item = dyn_cast<clang::ArraySubscriptExpr>(place)) return isOwnAddress(item->getBase());
  const auto* unary = dyn_cast<clang::UnaryOperator>(place);
  return unary != nullptr && unary->getOpcode() == clang::UO_Deref && isOwnAddress(unary->getSubExpr());
}

bool isOwnAddress(const clang::Expr* pointer) {
  if (const auto* preset = dyn_cast<clang::CXXDefaultInitExpr>(pointer)) pointer = preset->getExpr();
  pointer = pointer->IgnoreParenCasts();
  if (isa<clang::CXXThisExpr>(pointer)) return true;
  if (pointer->getType()->isArrayType()) return isOwnPlace(pointer);
  if (const auto* sum = dyn_cast<clang::BinaryOperator>(pointer))
    return sum->isAdditiveOp() && isOwnAddress(sum->getLHS());
  const auto* unary = dyn_cast<clang::UnaryOperator>(pointer);
  return unary != nullptr && unary->getOpcode() == clang::UO_AddrOf && isOwnPlace(unary->getSubExpr());
}

bool storesOwnAddress(const clang::Stmt* node) {
  const auto sides = sidesOfAssignment(node);
  if (sides && sides->first->getType()->isPointerType() && isOwnPlace(sides->first) && isOwnAddress(sides->second))
    return true;
  return std::ranges::any_of(partsOf(node), storesOwnAddress);
}

}  // namespace

bool keepsOwnAddress(const clang::CXXConstructorDecl& constructor) {
  const auto takesIt = [](const clang::CXXCtorInitializer* initialiser) {
    const clang::FieldDecl* field = initialiser->getAnyMember();
    if (field == nullptr) return false;
    if (field->getType()->isReferenceType()) return isOwnPlace(initialiser->getInit());
    return field->getType()->isPointerType() && isOwnAddress(initialiser->getInit());
  };
  return std::ranges::any_of(constructor.inits(), takesIt) ||
         (constructor.hasBody() && storesOwnAddress(constructor.getBody()));
}

bool isCopied(const clang::VarDecl& reference) {
  if (!reference.getType()->isReferenceType()) return false;
  const clang::QualType type = reference.getType()->getPointeeType();
  const auto* function = dyn_cast<clang::FunctionDecl>(reference.getDeclContext());
  if (isEmptyClass(type) || isTexture(type)) return true;
  if (!isa<clang::ParmVarDecl>(reference)) {
    if (reference.getInit() == nullptr || type->isArrayType()) return false;
    const std::optional<Call> call = callOf(bare(reference.getInit()));
    return isa<clang::MaterializeTemporaryExpr>(bare(reference.getInit())) ||
           (call && call->callee != nullptr && !returnsPlace(*call->callee));
  }
  if (function == nullptr || !type.isConstQualified() || !isCheapToCopy(type, reference.getASTContext())) return false;
  if (function->getBody() == nullptr) return true;
  return !mayChange(*function, type) && !leaksAPointer(*function) && !takesAddressOf(reference, function->getBody());
}

bool copiesItsObject(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method == nullptr || !method->isInstance() || isa<clang::CXXConstructorDecl>(method)) return false;
  const clang::QualType type = method->getFunctionObjectParameterType();
  if (isEmptyClass(type)) return true;
  return method->isConst() && !method->getParent()->hasMutableFields() &&
         isCheapToCopy(type, function.getASTContext()) && !mayChange(function, type) && !leaksAPointer(function);
}

bool returnsPlace(const clang::FunctionDecl& function) {
  const clang::QualType result = function.getReturnType();
  if (!result->isReferenceType()) return false;
  const clang::QualType type = result->getPointeeType();
  return !type.isConstQualified() || !isCheapToCopy(type, function.getASTContext()) || isAccessor(function);
}

bool isLent(const clang::VarDecl& variable) { return variable.getType()->isReferenceType() && !isCopied(variable); }

}  // namespace kiln::cuda
