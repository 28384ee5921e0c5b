#include "core/code/cuda/variants.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

#include "core/code/cuda/fractions.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

// The place that `user` may write to by way of `part`, which is a reference or a pointer to it. Else null.
const clang::Expr* placeLentTo(const clang::Stmt* user, const clang::Expr* part) {
  const auto* expression = dyn_cast<clang::Expr>(user);
  if (part->getType().isNull() || part->isInstantiationDependent() || isa<clang::ParenExpr>(user)) return nullptr;
  if (expression != nullptr && expression->isInstantiationDependent()) return nullptr;
  const auto* cast = dyn_cast<clang::CastExpr>(user);
  const auto* decay = dyn_cast<clang::ImplicitCastExpr>(part);
  if (decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay) {
    const bool onlyReads =
        cast != nullptr && cast->getType()->isPointerType() && cast->getType()->getPointeeType().isConstQualified();
    return onlyReads || isa<clang::ArraySubscriptExpr>(user) ? nullptr : decay->getSubExpr();
  }
  const auto* member = dyn_cast<clang::MemberExpr>(user);
  const bool isMethodsObject = member != nullptr && isa<clang::CXXMethodDecl>(member->getMemberDecl());
  const bool binds =
      isa<clang::CallExpr, clang::CXXConstructExpr, clang::DeclStmt, clang::ReturnStmt, clang::InitListExpr>(user) ||
      isMethodsObject;
  return binds && part->isLValue() && !part->getType().isConstQualified() ? part : nullptr;
}

void noteWritesIn(const clang::Stmt* node, std::set<const clang::VarDecl*>& written) {
  const auto* unary = dyn_cast<clang::UnaryOperator>(node);
  if (unary != nullptr && (unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_AddrOf))
    written.insert(rootOf(unary->getSubExpr()));
  if (const auto sides = sidesOfAssignment(node)) written.insert(rootOf(sides->first));
  for (const clang::Stmt* part : node->children()) {
    if (part == nullptr) continue;
    const clang::Expr* lent = isa<clang::Expr>(part) ? placeLentTo(node, llvm::cast<clang::Expr>(part)) : nullptr;
    if (lent != nullptr) written.insert(rootOf(lent));
    noteWritesIn(part, written);
  }
}

void noteWritesIn(const clang::DeclContext& scope, std::set<const clang::VarDecl*>& written) {
  for (const clang::Decl* declaration : scope.decls()) {
    if (offsetOf(declaration->getLocation(), declaration->getASTContext()) == kNowhere) continue;
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::RecordDecl>(declaration))
      noteWritesIn(*llvm::cast<clang::DeclContext>(declaration), written);
    const clang::FunctionDecl* function = declaration->getAsFunction();
    if (function != nullptr && function->getBody() != nullptr) noteWritesIn(function->getBody(), written);
    const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(declaration);
    if (pattern == nullptr) continue;
    for (const clang::FunctionDecl* instance : pattern->specializations()) {
      if (instance->getBody() != nullptr) noteWritesIn(instance->getBody(), written);
    }
  }
}

bool isFunctionType(clang::QualType type) { return type->isFunctionPointerType() || type->isFunctionReferenceType(); }

const clang::FunctionDecl* functionNamedBy(const clang::Expr* value, const Variant& in) {
  value = bare(value)->IgnoreParenImpCasts();
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(value)) return functionNamedBy(unary->getSubExpr(), in);
  const auto* name = dyn_cast<clang::DeclRefExpr>(value);
  if (name == nullptr) return nullptr;
  if (const auto* function = dyn_cast<clang::FunctionDecl>(name->getDecl()))
    return function->getDefinition() != nullptr ? function->getDefinition() : function;
  const auto* parameter = dyn_cast<clang::ParmVarDecl>(name->getDecl());
  const bool isOwn = parameter != nullptr && parameter->getDeclContext() == &in.function();
  return isOwn ? in.key.functions.at(parameter->getFunctionScopeIndex()) : nullptr;
}

void addUse(TextureUse& known, const TextureUse& found) {
  const bool isOtherWay = found.isUsedInTwoWays || (!known.image.empty() && known.image != found.image);
  if (known.image.empty()) known = found;
  known.isUsedInTwoWays |= isOtherWay;
}

}  // namespace

Variants::Variants(const clang::ASTContext& context, const Blame& blame, std::set<std::string> setByTheHost)
    : context_(context), blame_(blame), setByTheHost_(std::move(setByTheHost)) {
  noteWritesIn(*context.getTranslationUnitDecl(), written_);
}

Variant& Variants::ofKernel(const clang::FunctionDecl& kernel) {
  Variant::Key key{&kernel};
  for (const clang::ParmVarDecl* parameter : kernel.parameters())
    key.parameters.emplace_back(depthOf(parameter->getType()), Space::Global);
  key.functions.resize(kernel.getNumParams());
  // What one statement teaches may matter to an earlier one.
  do {
    hasLearnt_ = false;
    ++round_;
    variantFor(key);
  } while (hasLearnt_);
  return variantFor(key);
}

Variant& Variants::variantFor(const Variant::Key& key) {
  Variant& variant = variants_.try_emplace(key, Variant{key}).first->second;
  if (std::exchange(variant.round, round_) == round_ || !blame_.isSound(*key.function)) return variant;
  for (unsigned i = 0; i < key.parameters.size(); ++i)
    learn(variant.pointers[key.function->getParamDecl(i)], key.parameters[i]);
  flowThroughBody(variant);
  return variant;
}

const clang::FunctionDecl* Variants::calleeOf(const Call& call, const Variant& caller) const {
  return call.callee != nullptr ? call.callee : functionNamedBy(call.pointer, caller);
}

Variant* Variants::calledBy(const Call& call, Variant& caller) {
  const clang::FunctionDecl* callee = calleeOf(call, caller);
  if (callee == nullptr || callee->getBody() == nullptr || callee->getNumParams() != call.arguments.size())
    return nullptr;
  Variant::Key key{callee, {Space::Private}};
  if (call.object != nullptr && !copiesItsObject(*callee))
    key.self = call.object->getType()->isPointerType() ? ofValue(call.object, caller) : ofPlace(call.object, caller);
  key.self.resize(1);
  for (unsigned i = 0; i < callee->getNumParams(); ++i) {
    const clang::ParmVarDecl& parameter = *callee->getParamDecl(i);
    const bool isFunction = isFunctionType(parameter.getType());
    key.functions.push_back(isFunction ? functionNamedBy(call.arguments[i], caller) : nullptr);
    Levels& levels = key.parameters.emplace_back(ofInitialiser(call.arguments[i], isLent(parameter), caller));
    levels.resize(isFunction ? 0 : depthOf(parameter.getType()) - (isCopied(parameter) ? 1 : 0));
  }
  return &variantFor(key);
}

void Variants::flowThroughBody(Variant& variant) {
  variant.isOpen = true;
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&variant.function())) {
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
      flow(initialiser->getInit(), variant);
      if (const clang::FieldDecl* field = initialiser->getAnyMember())
        learn(fields_[field], ofInitialiser(initialiser->getInit(), field->getType()->isReferenceType(), variant));
    }
  }
  flow(variant.function().getBody(), variant);
  variant.isOpen = false;
}

void Variants::learnOfMembers(const clang::Stmt* node, Variant& in) {
  if (const auto* braces = dyn_cast<clang::CXXStdInitializerListExpr>(node))
    return learn(fields_[*braces->getType()->getAsRecordDecl()->field_begin()], {Space::Private});
  const auto* list = dyn_cast<clang::InitListExpr>(node);
  const auto* lambda = dyn_cast<clang::LambdaExpr>(node);
  if (lambda == nullptr && (list == nullptr || list->isTransparent())) return;
  const clang::CXXRecordDecl* record = llvm::cast<clang::Expr>(node)->getType()->getAsCXXRecordDecl();
  if (record == nullptr || record->isUnion()) return;
  const std::vector<const clang::Stmt*> values = partsOf(node);
  std::size_t next = record->getNumBases();
  for (const clang::FieldDecl* field : record->fields()) {
    if (next < values.size())
      learn(fields_[field],
            ofInitialiser(llvm::cast<clang::Expr>(values[next++]), field->getType()->isReferenceType(), in));
  }
}

void Variants::flow(const clang::Stmt* node, Variant& in) {
  for (const clang::Stmt* part : partsOf(node)) flow(part, in);
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && variable->hasInit())
        learn(in.pointers[variable], ofInitialiser(variable->getInit(), isLent(*variable), in));
    }
  }
  const auto* exit = dyn_cast<clang::ReturnStmt>(node);
  if (exit != nullptr && exit->getRetValue() != nullptr)
    learn(in.result, ofInitialiser(exit->getRetValue(), returnsPlace(in.function()), in));
  if (const auto sides = sidesOfAssignment(node)) learnOfStore(sides->first, sides->second, in);
  if (const std::optional<Call> call = callOf(node)) noteCall(*call, in);
  learnOfMembers(node, in);
  noteName(node, in);
  in.synchronizes |= isMeetingPoint(node, in);
  in.usesWarps |= isVolatileSharedStore(node, in);
}

void Variants::noteName(const clang::Stmt* node, Variant& in) {
  if (!isa<clang::DeclRefExpr, clang::MemberExpr>(node)) return;
  const clang::VarDecl* variable = variableOf(llvm::cast<clang::Expr>(node));
  if (variable != nullptr && !patternOf(*variable) && isHanded(*variable) && !llvm::is_contained(in.handed, variable))
    in.handed.push_back(variable);
  const auto* member = dyn_cast<clang::MemberExpr>(node);
  const clang::VarDecl* index = member != nullptr ? variableOf(member->getBase()) : nullptr;
  if (index == nullptr || offsetOf(member->getMemberLoc(), context_) == kNowhere) return;
  if (listed(" get_local_id get_group_id ", patternOf(*index).value_or("")))
    in.axes = std::max<int>(in.axes, llvm::cast<clang::FieldDecl>(member->getMemberDecl())->getFieldIndex() + 1);
}

void Variants::notePattern(const Call& call, const std::string& pattern, Variant& in) {
  for (const std::string& word : wordsIn(pattern)) in.builtIns.insert(word);
  in.usesWarps |= in.builtIns.contains("WARP");
  for (const clang::Expr* argument : call.arguments) {
    const clang::VarDecl* texture = isTexture(argument->getType()) ? variableOf(argument) : nullptr;
    if (texture == nullptr) continue;
    // Such a pattern starts with the image's type, up to a colon.
    const bool writes = pattern.starts_with("write_only");
    const clang::QualType first = call.arguments[0]->getType();
    const clang::QualType read = first->isPointerType() ? first->getPointeeType() : call.callee->getReturnType();
    const TextureUse use{
        .image = pattern.substr(0, pattern.find(':')),
        .texel = writes ? first : read,
        .hasSampler = pattern.find("SAMPLER") != std::string::npos,
        .seemsNormalised = llvm::all_of(llvm::drop_begin(call.arguments), [&](const clang::Expr* place) {
          return seemsAFraction(place, in.function());
        })};
    addUse(in.textures[texture], use);
  }
}

void Variants::noteCall(const Call& call, Variant& in) {
  const clang::FunctionDecl* function = calleeOf(call, in);
  if (const std::optional<std::string> pattern = function != nullptr ? patternOf(*function) : std::nullopt)
    return notePattern(call, *pattern, in);
  const Variant* callee = calledBy(call, in);
  if (callee == nullptr || callee->isOpen) return;
  for (const clang::VarDecl* variable : callee->handed) {
    if (!llvm::is_contained(in.handed, variable)) in.handed.push_back(variable);
  }
  for (const auto& [texture, use] : callee->textures) {
    const auto* parameter = dyn_cast<clang::ParmVarDecl>(texture);
    addUse(
        in.textures[parameter != nullptr ? variableOf(call.arguments.at(parameter->getFunctionScopeIndex())) : texture],
        use);
  }
  in.axes = std::max(in.axes, callee->axes);
  in.usesWarps |= callee->usesWarps;
}

bool Variants::isVolatileSharedStore(const clang::Stmt* node, Variant& in) {
  const auto sides = sidesOfAssignment(node);
  if (!sides || !sides->first->getType().isVolatileQualified() ||
      !isa<clang::ArraySubscriptExpr, clang::UnaryOperator>(bare(sides->first)))
    return false;
  const Levels place = ofPlace(sides->first, in);
  return !place.empty() && place[0] == Space::Local;
}

bool Variants::isMeetingPoint(const clang::Stmt* node, Variant& in) {
  const std::optional<Call> call = callOf(node);
  const clang::FunctionDecl* function = call ? calleeOf(*call, in) : nullptr;
  if (function == nullptr) return isVolatileSharedStore(node, in);
  if (const std::optional<std::string> pattern = patternOf(*function))
    return pattern->starts_with("barrier(") || pattern->find("WARP") != std::string::npos;
  const Variant* callee = calledBy(*call, in);
  return callee != nullptr && callee->synchronizes;
}

}  // namespace kiln::cuda
