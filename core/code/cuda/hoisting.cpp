// Takes the meeting points out of an expression, so that all threads come to them while only those at work do the rest.
#include <fmt/core.h>

#include "core/code/cuda/function_writer.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

constexpr const char* kBarrierLine = "barrier(CLK_LOCAL_MEM_FENCE);";

const clang::BinaryOperator* asShortCut(const clang::Stmt* node) {
  const auto* binary = dyn_cast<clang::BinaryOperator>(node);
  return binary != nullptr && binary->isLogicalOp() ? binary : nullptr;
}

}  // namespace

// Whether working out its address touches no memory.
bool FunctionWriter::isHarmlessPlace(const clang::Expr* place) {
  place = bare(place);
  if (done_.contains(place) || variableOf(place) != nullptr) return true;
  const auto* unary = dyn_cast<clang::UnaryOperator>(place);
  const bool onlyLeadsThere =
      isa<clang::ArraySubscriptExpr, clang::MemberExpr, clang::CastExpr, clang::MaterializeTemporaryExpr>(place) ||
      (unary != nullptr && unary->getOpcode() == clang::UO_Deref);
  return onlyLeadsThere && llvm::all_of(partsOf(place), [&](const clang::Stmt* part) {
           const auto* operand = llvm::cast<clang::Expr>(part);
           return operand->isGLValue() ? isHarmlessPlace(operand) : isHarmless(operand);
         });
}

// Whether a thread that is not at work may work out its value, from whatever its variables hold.
bool FunctionWriter::isHarmless(const clang::Stmt* node) {
  const auto* expression = dyn_cast<clang::Expr>(node);
  if (expression == nullptr)
    return llvm::all_of(partsOf(node), [&](const clang::Stmt* part) { return isHarmless(part); });
  const clang::Expr* value = bare(expression);
  if (done_.contains(value) || steadiness_.isSteady(value)) return true;
  if (const clang::VarDecl* variable = variableOf(value))
    return !isLent(*variable) && Variants::captureOf(variable, variant_) == nullptr;
  const auto* cast = dyn_cast<clang::CastExpr>(value);
  const auto* unary = dyn_cast<clang::UnaryOperator>(value);
  const auto* binary = dyn_cast<clang::BinaryOperator>(value);
  if (cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay)
    return isHarmlessPlace(cast->getSubExpr());
  if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) return isHarmlessPlace(unary->getSubExpr());
  const auto* member = dyn_cast<clang::MemberExpr>(value);
  const bool touchesMemory =
      isa<clang::ArraySubscriptExpr, clang::StmtExpr>(value) || (member != nullptr && member->isArrow()) ||
      (unary != nullptr && (unary->getOpcode() == clang::UO_Deref || unary->isIncrementDecrementOp()));
  const bool divides =
      binary != nullptr && listed(" / % ", binary->getOpcodeStr().str()) && binary->getType()->isIntegerType();
  if (touchesMemory || callOf(value) || sidesOfAssignment(value) ||
      (divides && !steadiness_.isSteady(binary->getRHS())))
    return false;
  return llvm::all_of(partsOf(value), [&](const clang::Stmt* part) { return isHarmless(part); });
}

// Puts its value into a variable of its own.
void FunctionWriter::keep(const clang::Expr* value) {
  const std::string name = freshLocal("value");
  const clang::QualType type = value->getType().getUnqualifiedType();
  const std::string declared = output_.declare(type, name, variants_.ofValue(value, variant_), site());
  const std::string text = code(value).asArgument();
  if (guard().empty()) {
    line(fmt::format("{} = {};", declared, text));
  } else {
    line(fmt::format("{} = {};", declared, output_.zeroOf(type, site(), true)));
    line(fmt::format("if ({}) {} = {};", guard(), name, text));
  }
  done_[bare(value)] = {name};
}

// For an argument that is handed on by its address.
void FunctionWriter::makeHarmless(const clang::Expr* value) {
  if (!value->isGLValue()) {
    if (!isHarmless(value)) keep(value);
  } else if (callOf(bare(value)) || sidesOfAssignment(bare(value)) || isa<clang::ConditionalOperator>(bare(value))) {
    if (!done_.contains(bare(value)))
      siteOf(value).refuse("a reference like this as the argument of a function in which threads meet");
  } else {
    for (const clang::Stmt* part : partsOf(bare(value))) makeHarmless(llvm::cast<clang::Expr>(part));
  }
}

void FunctionWriter::hoistCall(const clang::Expr* node, const Call& call) {
  const clang::FunctionDecl& callee = *variants_.calleeOf(call, variant_);
  const auto prepare = [&](const clang::Expr* argument, bool isByAddress) {
    if (guard().empty() || isEmptyClass(argument->getType()) || isTexture(argument->getType()) ||
        argument->getType()->isFunctionPointerType())
      return;
    if (isByAddress) return makeHarmless(argument);
    if (!isHarmless(argument)) keep(argument);
  };
  if (call.object != nullptr &&
      !isEmptyClass(call.object->getType()->isPointerType() ? call.object->getType()->getPointeeType()
                                                            : call.object->getType()))
    prepare(call.object, !copiesItsObject(callee));
  for (unsigned i = 0; i < call.arguments.size(); ++i)
    prepare(call.arguments[i], i < callee.getNumParams() && isLent(*callee.getParamDecl(i)));
  if (node->getType()->isVoidType()) {
    line(code(node).text + ";");
    done_[node] = {"(void)0", Level::Prefix};
    return;
  }
  if (returnsPlace(callee)) siteOf(node).refuse("a function in which threads meet, and that returns a reference,");
  const std::string name = freshLocal("value");
  line(output_.declare(node->getType().getUnqualifiedType(), name, variants_.ofValue(node, variant_), site()) + " = " +
       code(node).asArgument() + ";");
  done_[node] = {name};
}

// Of &&, || and ?:, where only some threads go on to each. Either may be null.
void FunctionWriter::hoistOperands(const clang::Expr* test, const clang::Expr* ifTrue, const clang::Expr* ifFalse) {
  hoist(test);
  if (!meets(ifTrue) && !meets(ifFalse)) return;
  keep(test);
  for (const auto& [sign, operand] : {std::pair("", ifTrue), std::pair("!", ifFalse)}) {
    if (!meets(operand)) continue;
    const std::string mask = freshLocal("taken");
    line(fmt::format("{} = {}{}{};", maskDeclaration(mask), guard().empty() ? "" : guard() + " && ", sign,
                     code(test).text));
    masks_.push_back({mask});
    hoist(operand);
    masks_.pop_back();
  }
}

void FunctionWriter::hoist(const clang::Expr* node) {
  node = bare(node);
  if (!meets(node) || done_.contains(node)) return;
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(node))
    return hoistOperands(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
  if (const clang::BinaryOperator* logic = asShortCut(node)) {
    const bool isAnd = logic->getOpcode() == clang::BO_LAnd;
    return hoistOperands(logic->getLHS(), isAnd ? logic->getRHS() : nullptr, isAnd ? nullptr : logic->getRHS());
  }
  const auto* comma = dyn_cast<clang::BinaryOperator>(node);
  if (comma != nullptr && comma->isCommaOp()) {
    sequence({comma->getLHS()});
    done_[bare(comma->getLHS())] = {"(void)0", Level::Prefix};
  }
  if (isa<clang::StmtExpr>(node)) return siteOf(node).refuse("a statement expression in which threads meet");
  for (const clang::Stmt* part : partsOf(node)) hoist(llvm::cast<clang::Expr>(part));
  if (variants_.isVolatileSharedStore(node, variant_)) return storeInStep(node);
  if (variants_.isMeetingPoint(node, variant_)) hoistCall(node, *callOf(node));
}

bool FunctionWriter::meetsOnlyPlainly(const clang::Stmt* node) {
  if (!meets(node)) return true;
  if (asShortCut(node) != nullptr || isa<clang::ConditionalOperator, clang::StmtExpr>(node) ||
      variants_.isVolatileSharedStore(node, variant_))
    return false;
  return llvm::all_of(partsOf(node), [&](const clang::Stmt* part) { return meetsOnlyPlainly(part); });
}

void FunctionWriter::hoistIfNeeded(const clang::Expr* node) {
  if (!guard().empty() || !meetsOnlyPlainly(node)) hoist(node);
}

// In a warp that moves in step, every thread has read before any writes, and has written before any reads again.
void FunctionWriter::storeInStep(const clang::Expr* store) {
  const auto [place, value] = *sidesOfAssignment(store);
  hoist(value);
  keep(value);
  line(kBarrierLine);
  line((guard().empty() ? "" : "if (" + guard() + ") ") + code(store).text + ";");
  line(kBarrierLine);
  done_[store] = code(place);
}

}  // namespace kiln::cuda
