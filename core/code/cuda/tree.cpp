#include "core/code/cuda/tree.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

#include "core/code/cuda/text.h"

namespace kiln::cuda {
namespace {

// The one node that it stands for, or null.
const clang::Expr* insideOf(const clang::Expr* node) {
  if (const auto* brackets = dyn_cast<clang::ParenExpr>(node)) return brackets->getSubExpr();
  if (const auto* full = dyn_cast<clang::FullExpr>(node)) return full->getSubExpr();
  if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(node)) return bound->getSubExpr();
  if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(node)) return argument->getExpr();
  if (const auto* member = dyn_cast<clang::CXXDefaultInitExpr>(node)) return member->getExpr();
  if (const auto* parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(node)) return parameter->getReplacement();
  if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(node)) return rewritten->getSemanticForm();
  if (const auto* list = dyn_cast<clang::InitListExpr>(node); list != nullptr && list->isTransparent())
    return list->getInit(0);
  const auto* cast = dyn_cast<clang::CastExpr>(node);
  if (cast == nullptr) return nullptr;
  const bool castsConstAway = isa<clang::ExplicitCastExpr>(cast) && cast->getType()->isPointerType();
  const bool doesNothing = (cast->getCastKind() == clang::CK_NoOp && !castsConstAway) ||
                           cast->getCastKind() == clang::CK_ConstructorConversion ||
                           cast->getCastKind() == clang::CK_UserDefinedConversion;
  return doesNothing ? cast->getSubExpr() : nullptr;
}

}  // namespace

std::size_t offsetOf(clang::SourceLocation place, const clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  place = sources.getExpansionLoc(place);
  return place.isValid() && sources.isWrittenInMainFile(place) ? sources.getFileOffset(place) : kNowhere;
}

std::optional<std::string> patternOf(const clang::Decl& declaration) {
  // The user's own definition of one of CUDA's functions comes first.
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  if (function != nullptr && function->getBody() != nullptr) return std::nullopt;
  std::optional<std::string> pattern;
  // A specialisation also inherits its template's refusal.
  for (const clang::AnnotateAttr* annotation : declaration.specific_attrs<clang::AnnotateAttr>()) {
    if (!pattern || pattern->starts_with('!')) pattern = annotation->getAnnotation().str();
  }
  return pattern;
}

bool isKernel(const clang::FunctionDecl& function) { return function.hasAttr<clang::CUDAGlobalAttr>(); }

bool isTexture(clang::QualType type) {
  const clang::TagDecl* tag = type.getNonReferenceType()->getAsTagDecl();
  return tag != nullptr && patternOf(*tag) == "texture";
}

int lanesOf(clang::QualType type) {
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record == nullptr || patternOf(*record) != "vector") return 0;
  return static_cast<int>(std::distance(record->field_begin(), record->field_end()));
}

bool isEmptyClass(clang::QualType type) {
  const clang::CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() && record->isEmpty() && !isTexture(type);
}

clang::QualType assignable(clang::QualType type, const clang::ASTContext& context) {
  if (const clang::ConstantArrayType* array = context.getAsConstantArrayType(type))
    return context.getConstantArrayType(assignable(array->getElementType(), context), array->getSize(), nullptr,
                                        array->getSizeModifier(), 0);
  type = type.getCanonicalType();
  type.removeLocalConst();
  return type;
}

std::size_t depthOf(clang::QualType type) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  return element->isPointerType() || element->isReferenceType() ? 1 + depthOf(element->getPointeeType()) : 0;
}

bool holdsPointer(clang::QualType type) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  const clang::CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return element->isPointerType() || element->isReferenceType();
  const auto holdsOne = [](const auto& part) { return holdsPointer(part.getType()); };
  return llvm::any_of(record->bases(), holdsOne) || llvm::any_of(llvm::make_pointee_range(record->fields()), holdsOne);
}

const clang::Expr* initialiserOf(const clang::VarDecl& variable) {
  const auto* made = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(variable.getAnyInitializer());
  const bool doesNothing = made != nullptr && made->getNumArgs() == 0 && !made->requiresZeroInitialization() &&
                           made->getConstructor()->isTrivial();
  return doesNothing || isa<clang::ParmVarDecl>(variable) ? nullptr : variable.getAnyInitializer();
}

const clang::APValue* constantValueOf(const clang::VarDecl& variable) {
  const clang::VarDecl* initialised = nullptr;
  const clang::Expr* value = variable.getAnyInitializer(initialised);
  if (value == nullptr || variable.isInvalidDecl() || value->isValueDependent() || value->containsErrors())
    return nullptr;
  return initialised->evaluateValue();
}

const clang::Expr* bare(const clang::Expr* expression) {
  while (const clang::Expr* inside = insideOf(expression)) expression = inside;
  return expression;
}

const clang::VarDecl* variableOf(const clang::Expr* expression) {
  expression = bare(expression);
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(expression);
  if (cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue) return variableOf(cast->getSubExpr());
  // A texture is a class, so handing one on makes a copy.
  const auto* copy = dyn_cast<clang::CXXConstructExpr>(expression);
  if (copy != nullptr && copy->getNumArgs() == 1 && isTexture(copy->getType())) return variableOf(copy->getArg(0));
  const clang::ValueDecl* named = nullptr;
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(expression)) named = name->getDecl();
  if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) named = member->getMemberDecl();
  const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(named);
  return variable != nullptr && variable->getDefinition() != nullptr ? variable->getDefinition() : variable;
}

const clang::VarDecl* rootOf(const clang::Expr* place) {
  place = bare(place);
  if (const auto* member = dyn_cast<clang::MemberExpr>(place);
      member != nullptr && isa<clang::FieldDecl>(member->getMemberDecl()))
    return member->isArrow() ? nullptr : rootOf(member->getBase());
  if (const auto* item = dyn_cast<clang::ArraySubscriptExpr>(place)) {
    const clang::Expr* array = item->getBase()->IgnoreParenImpCasts();
    return array->getType()->isArrayType() ? rootOf(array) : nullptr;
  }
  return place->isGLValue() ? variableOf(place) : nullptr;
}

std::vector<const clang::Stmt*> partsOf(const clang::Stmt* node) {
  std::vector<const clang::Stmt*> parts;
  const auto* branch = dyn_cast<clang::IfStmt>(node);
  const auto* expression = dyn_cast<clang::Expr>(node);
  if (expression != nullptr && insideOf(expression) != nullptr) return {insideOf(expression)};
  if (isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(node)) return {};
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(node)) {
    parts.assign(lambda->capture_init_begin(), lambda->capture_init_end());
  } else if (branch != nullptr && branch->isConstexpr() && !branch->getCond()->isValueDependent()) {
    const auto* decided = dyn_cast<clang::ConstantExpr>(branch->getCond());
    const bool isDecided = decided != nullptr && decided->hasAPValueResult();
    const bool holds = isDecided && decided->getAPValueResult().getInt() != 0;
    parts = {branch->getInit(), !isDecided || holds ? branch->getThen() : nullptr,
             !holds ? branch->getElse() : nullptr};
  } else {
    parts.assign(node->child_begin(), node->child_end());
  }
  if (const auto* list = dyn_cast<clang::InitListExpr>(node)) parts.push_back(list->getArrayFiller());
  llvm::erase(parts, nullptr);
  return parts;
}

std::optional<std::pair<const clang::Expr*, const clang::Expr*>> sidesOfAssignment(const clang::Stmt* node) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(node); binary != nullptr && binary->isAssignmentOp())
    return std::pair(binary->getLHS(), binary->getRHS());
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(node);
  if (call == nullptr || call->getOperator() != clang::OO_Equal || call->getDirectCallee() == nullptr ||
      !call->getDirectCallee()->isTrivial())
    return std::nullopt;
  return std::pair(call->getArg(0), call->getArg(1));
}

std::optional<Call> callOf(const clang::Stmt* node) {
  Call found;
  if (const auto* made = dyn_cast<clang::CXXConstructExpr>(node);
      made != nullptr && !made->getConstructor()->isTrivial()) {
    found = {.callee = made->getConstructor(), .arguments = {made->arg_begin(), made->arg_end()}};
  } else if (const auto* call = dyn_cast<clang::CallExpr>(node); call != nullptr && !sidesOfAssignment(node)) {
    found = {.callee = call->getDirectCallee(), .arguments = {call->arg_begin(), call->arg_end()}};
    if (found.callee == nullptr) found.pointer = call->getCallee();
    if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(call))
      found.object = member->getImplicitObjectArgument();
    if (isa<clang::CXXOperatorCallExpr>(call) && llvm::isa_and_nonnull<clang::CXXMethodDecl>(found.callee)) {
      found.object = found.arguments[0];
      found.arguments.erase(found.arguments.begin());
    }
  } else {
    return std::nullopt;
  }
  if (found.callee != nullptr && found.callee->getDefinition() != nullptr) found.callee = found.callee->getDefinition();
  return found;
}

}  // namespace kiln::cuda
