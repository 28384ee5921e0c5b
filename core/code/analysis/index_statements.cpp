// IndexWalk: branches and loops.
#include <llvm/Support/SaveAndRestore.h>

#include "core/code/analysis/index_walk.h"
#include "core/code/analysis/nodes.h"

namespace kiln {
namespace {

// `v.x += 1` changes v.
const clang::ValueDecl* wholeChangedBy(const clang::Stmt& node) {
  const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node);
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node);
  const clang::Expr* target = binary != nullptr && binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  if (unary != nullptr && unary->isIncrementDecrementOp()) target = unary->getSubExpr();
  if (target == nullptr) return nullptr;
  const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(target->IgnoreParens());
  return variableNamedBy(lanes != nullptr ? lanes->getBase() : target);
}

void collectChanged(const clang::Stmt* node, std::vector<const clang::ValueDecl*>& changed) {
  if (node == nullptr) return;
  const clang::ValueDecl* variable = wholeChangedBy(*node);
  if (variable != nullptr && !llvm::is_contained(changed, variable)) changed.push_back(variable);
  for (const clang::Stmt* child : node->children()) collectChanged(child, changed);
}

}  // namespace

IndexWalk::IndexWalk(const clang::FunctionDecl& function, const Kernel& kernel)
    : function_(function), context_(function.getASTContext()), kernel_(kernel) {}

IndexWalk::Models IndexWalk::run() {
  for (int i = 0; i < std::ssize(kernel_.arguments); ++i) {
    const clang::ParmVarDecl* parameter = function_.getParamDecl(i);
    const Value address{{terms_.constant(0)}, i};
    const bool isNumber = kernel_.arguments[i].kind == ArgumentKind::Value;
    path_.variables[parameter] = isNumber ? load({.address = address}, parameter->getType()) : address;
  }
  walk(function_.getBody());

  const auto finished = [&](IndexModel model) {
    constexpr std::size_t kMostAccesses = 400;
    if (stepsLeft_ <= 0 || model.accesses.size() > kMostAccesses) return IndexModel{};
    terms_.moveInto(model);
    return model;
  };
  return {finished(std::move(model_)), finished(std::move(coordinates_))};
}

void IndexWalk::walk(const clang::Stmt* statement) {
  if (statement == nullptr || stepsLeft_ <= 0 || path_.ended) return;
  if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
    valueOf(expression);
  } else if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) declare(*variable);
    }
  } else if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(statement)) {
    walkBranches(truthOf(branch->getCond()), [&] { walk(branch->getThen()); }, [&] { walk(branch->getElse()); });
  } else if (const auto* counted = llvm::dyn_cast<clang::ForStmt>(statement)) {
    walk(counted->getInit());
    walkLoop(*counted, {counted->getCond(), counted->getBody(), counted->getInc()});
  } else if (const auto* loop = llvm::dyn_cast<clang::WhileStmt>(statement)) {
    walkLoop(*loop, {loop->getCond(), loop->getBody()});
  } else if (const auto* repeat = llvm::dyn_cast<clang::DoStmt>(statement)) {
    walkLoop(*repeat, {repeat->getCond(), repeat->getBody(), nullptr, true});
  } else if (const auto* choice = llvm::dyn_cast<clang::SwitchStmt>(statement)) {
    walkSwitch(*choice);
  } else if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(statement)) {
    walkReturn(*exit);
  } else if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(statement)) {
    if (llvm::isa<clang::ContinueStmt>(statement)) continued_.push_back(path_);
    path_.ended = true;
  } else if (llvm::isa<clang::GotoStmt, clang::AsmStmt>(statement)) {
    stepsLeft_ = 0;
  } else {
    for (const clang::Stmt* child : statement->children()) walk(child);
  }
}

void IndexWalk::declare(const clang::VarDecl& variable) {
  const std::vector<std::size_t> sides = localShapeOf(variable);
  if (!sides.empty() && !localArrays_.contains(&variable)) {
    localArrays_[&variable] = static_cast<int>(kernel_.arguments.size() + model_.localArrays.size());
    const std::size_t elementBytes = sizeOfType(context_.getBaseElementType(variable.getType()));
    model_.localArrays.push_back({elementBytes, elementBytes * sides.front(), sizeOfType(variable.getType())});
  }
  // Another work-item may change what is in local memory.
  if (variable.getType().getAddressSpace() == clang::LangAS::opencl_local) return;
  const Value first = variable.hasInit() ? valueOf(variable.getInit()) : unknownOf(variable.getType());
  path_.variables[&variable] = first;
}

void IndexWalk::walkReturn(const clang::ReturnStmt& exit) {
  if (exit.getRetValue() != nullptr) {
    const Value value = valueOf(exit.getRetValue());
    returned_ = returned_ ? either(conditionsSince(path_, conditionsAtCall_), value, *returned_) : value;
  }
  path_.ended = true;
}

void IndexWalk::assume(TermId condition) {
  const IndexTerm term = terms_[condition];
  if (term.op == IndexOp::And) {
    assume(term.a);
    assume(term.b);
  } else if (term.op == IndexOp::Constant) {
    path_.ended |= term.value == 0;
  } else {
    path_.conditions.push_back(condition);
  }
}

TermId IndexWalk::conditionsSince(const Path& path, std::size_t first) {
  if (first >= path.conditions.size()) return terms_.constant(1);
  TermId all = path.conditions[first];
  for (const TermId more : llvm::drop_begin(path.conditions, first + 1)) all = terms_.make(IndexOp::And, all, more);
  return all;
}

IndexWalk::Value IndexWalk::either(TermId condition, const Value& yes, const Value& no) {
  // A pointer that has no value yet on one of the paths is not used there.
  if (yes.memory >= 0 && no == Value{}) return {{kNoTerm}, yes.memory};
  if (no.memory >= 0 && yes == Value{}) return {{kNoTerm}, no.memory};
  if (yes.memory != no.memory) {
    lose(yes);
    lose(no);
    return {};
  }
  Value merged{.memory = yes.memory};
  for (std::size_t i = 0; i < std::max(yes.lanes.size(), no.lanes.size()); ++i)
    merged.lanes.push_back(terms_.select(condition, yes.lane(i), no.lane(i)));
  return merged;
}

void IndexWalk::walkBranches(TermId condition, const std::function<void()>& yes, const std::function<void()>& no) {
  const Path before = path_;
  bool leftEarly = false;
  const auto walkUnder = [&](TermId holds, const std::function<void()>& branch) {
    path_ = before;
    assume(holds);
    const std::size_t conditions = path_.conditions.size();
    if (!path_.ended) branch();
    leftEarly |= path_.conditions.size() != conditions;
    return path_;
  };
  const Path first = walkUnder(condition, yes);
  const Path second = walkUnder(terms_.negation(condition), no);
  if (first.ended || second.ended) {
    path_ = first.ended ? second : first;
    return;
  }
  path_ = before;
  for (auto& [variable, value] : path_.variables) {
    const Value& changed = first.variables.at(variable);
    value =
        changed == second.variables.at(variable) ? changed : either(condition, changed, second.variables.at(variable));
  }
  if (!leftEarly) return;
  const std::size_t common = before.conditions.size();
  assume(terms_.make(IndexOp::Or, conditionsSince(first, common), conditionsSince(second, common)));
}

std::vector<const clang::ValueDecl*> IndexWalk::variablesChangedIn(const clang::Stmt& statement) const {
  std::vector<const clang::ValueDecl*> changed;
  collectChanged(&statement, changed);
  std::erase_if(changed, [&](const clang::ValueDecl* variable) { return !path_.variables.contains(variable); });
  return changed;
}

// A pointer keeps its buffer.
void IndexWalk::forget(const clang::ValueDecl* variable) {
  Value& value = path_.variables[variable];
  value = value.memory >= 0 ? Value{{kNoTerm}, value.memory} : unknownOf(variable->getType());
}

// Each statement may or may not run.
void IndexWalk::walkSwitch(const clang::SwitchStmt& choice) {
  valueOf(choice.getCond());
  const std::vector<const clang::ValueDecl*> changed = variablesChangedIn(choice);
  for (const clang::ValueDecl* variable : changed) forget(variable);
  const Path before = path_;
  for (const clang::Stmt* statement : choice.getBody()->children()) {
    assume(terms_.newVariable(IndexOp::Data, 1));
    walk(statement);
    path_.conditions = before.conditions;
    path_.ended = false;
  }
  for (const clang::ValueDecl* variable : changed) forget(variable);
}

// What a `continue` may skip, such as `++weight`, is taken to happen in every round, but not for certain.
void IndexWalk::doubtChangesSince(const Path& skipping) {
  for (auto& [variable, value] : path_.variables) {
    const auto before = skipping.variables.find(variable);
    if (before == skipping.variables.end() || before->second == value) continue;
    for (TermId& lane : value.lanes) lane = terms_.make(IndexOp::Add, lane, uncertainZero_);
  }
}

// Returns the conditions under which the round runs to its end.
std::vector<TermId> IndexWalk::walkRound(const LoopParts& parts) {
  const std::vector<TermId> atStart = path_.conditions;
  const llvm::SaveAndRestore<std::vector<Path>> outerRound(continued_, {});
  walk(parts.body);
  for (const Path& skipping : continued_) doubtChangesSince(skipping);
  path_.ended = false;
  std::vector<TermId> atEnd = std::exchange(path_.conditions, atStart);
  walk(parts.step);
  return atEnd;
}

void IndexWalk::noteSearchLimit(const std::vector<TermId>& conditions, TermId counter) {
  const auto isOnData = [&](TermId condition) { return terms_.variesSince(condition, counter + 1); };
  if (llvm::none_of(conditions, isOnData)) return;
  for (const TermId condition : conditions) {
    const IndexTerm& test = terms_[condition];
    const bool isBound = test.op == IndexOp::Less || test.op == IndexOp::LessOrEqual;
    if (!isBound || !terms_.variesSince(test.a, counter)) continue;
    const IndexTerm& limit = terms_[terms_[test.b].op == IndexOp::AsUnsigned ? terms_[test.b].a : test.b];
    if (limit.op == IndexOp::Argument) model_.searchLimits.push_back(limit.index);
  }
}

// A variable starts as `first`, and a round takes it from `before` to `after`. What is it as round `round` begins?
TermId IndexWalk::valueInRound(TermId first, TermId before, TermId after, TermId round, TermId firstOfLoop) {
  if (after == kNoTerm) return kNoTerm;
  const TermId step = terms_.stepBetween(before, after);
  if (!terms_.variesSince(step, firstOfLoop))
    return terms_.make(IndexOp::Add, first, terms_.make(IndexOp::Multiply, step, round));

  // Doubling and halving, as in a reduction.
  const IndexTerm change = terms_[terms_[after].op == IndexOp::Truncate ? terms_[after].a : after];
  const std::optional<double> by = terms_.constantOf(change.a == before ? change.b : change.a);
  if (change.a != before && (change.b != before || change.op != IndexOp::Multiply)) return kNoTerm;
  const auto is = [&](IndexOp op, double operand) { return change.op == op && by == operand; };
  if (is(IndexOp::Multiply, 2) || is(IndexOp::ShiftLeft, 1)) return terms_.make(IndexOp::ShiftLeft, first, round);
  if (is(IndexOp::Divide, 2) || is(IndexOp::ShiftRight, 1)) return terms_.make(IndexOp::ShiftRight, first, round);
  return kNoTerm;
}

// For a loop that counts up by one to a bound; else kNoTerm.
TermId IndexWalk::roundsOf(TermId condition, TermId counter) {
  const IndexTerm test = terms_[condition];
  if (test.op != IndexOp::Less && test.op != IndexOp::LessOrEqual) return kNoTerm;
  const auto plain = [&](TermId side) { return terms_[side].op == IndexOp::AsUnsigned ? terms_[side].a : side; };
  const TermId start = terms_.stepBetween(counter, plain(test.a));
  if (terms_.variesSince(start, counter) || terms_.variesSince(test.b, counter)) return kNoTerm;
  const TermId end = terms_.make(IndexOp::Add, plain(test.b), terms_.constant(test.op == IndexOp::Less ? 0 : 1));
  return terms_.make(IndexOp::Max, terms_.make(IndexOp::Subtract, end, start), terms_.constant(0));
}

// A first walk, on stand-ins, shows what a round does to each variable. The second records the accesses.
void IndexWalk::walkLoop(const clang::Stmt& loop, const LoopParts& parts) {
  const Path entry = path_;
  const std::vector<const clang::ValueDecl*> changed = variablesChangedIn(loop);
  const TermId firstOfLoop = terms_.size();
  const std::size_t accesses = model_.accesses.size();
  const std::size_t imageAccesses = coordinates_.accesses.size();
  const std::optional<Value> returned = returned_;
  for (const clang::ValueDecl* variable : changed) {
    for (TermId& lane : path_.variables[variable].lanes) lane = terms_.newVariable(IndexOp::Data, kWild);
  }
  const Path before = path_;
  walk(parts.condition);
  walkRound(parts);
  const Path after = path_;
  model_.accesses.resize(accesses);
  coordinates_.accesses.resize(imageAccesses);
  returned_ = returned;

  const auto enterRound = [&](TermId round) {
    path_ = entry;
    for (const clang::ValueDecl* variable : changed) {
      Value& value = path_.variables[variable];
      const Value& next = after.variables.at(variable);
      for (std::size_t i = 0; i < value.lanes.size(); ++i)
        value.lanes[i] =
            valueInRound(value.lanes[i], before.variables.at(variable).lane(i), next.lane(i), round, firstOfLoop);
      if (next.memory != value.memory) value = either(kNoTerm, value, next);
      if (value.lane() == kNoTerm) forget(variable);
    }
  };
  const TermId counter = terms_.newVariable(IndexOp::Counter, kWild);
  enterRound(counter);
  TermId condition = parts.condition != nullptr ? truthOf(parts.condition) : terms_.constant(1);
  if (parts.testsLast) condition = terms_.make(IndexOp::Or, terms_.make(IndexOp::Not, counter), condition);
  loops_.push_back({counter, condition});
  assume(condition);
  const std::vector<TermId> toGoOn = walkRound(parts);
  if (model_.accesses.size() == accesses) noteSearchLimit(toGoOn, counter);
  loops_.pop_back();
  enterRound(roundsOf(condition, counter));
}

}  // namespace kiln
