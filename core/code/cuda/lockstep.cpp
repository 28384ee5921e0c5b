// Statements with meeting points in them. OpenCL has only barriers that every work-item of a group must reach, while in
// CUDA a few threads may shuffle under a condition, and one that has returned holds nobody up.
//
// So where control is not steady, all threads go through it together. A mask, which is a bool of each thread, says
// whether it is really there. Every other statement is guarded by the mask, a return or a break clears it, and a loop
// runs as long as any thread's is set.
#include <fmt/core.h>

#include "core/base/model/cuda_names.h"
#include "core/base/model/text.h"
#include "core/code/cuda/function_writer.h"

namespace kiln::cuda {
namespace {

bool isJump(const clang::Stmt* node) { return isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(node); }

bool hasReturn(const clang::Stmt* node) {
  return isa<clang::ReturnStmt>(node) || llvm::any_of(partsOf(node), hasReturn);
}

std::vector<const clang::Stmt*> statementsIn(const clang::Stmt* node) {
  return isa<clang::CompoundStmt>(node) ? partsOf(node) : std::vector{node};
}

bool callsSyncthreads(const clang::Stmt* node) {
  if (node == nullptr) return false;
  const std::optional<Call> call = callOf(node);
  return (call && call->callee != nullptr && call->callee->getNameAsString() == "__kiln_syncthreads") ||
         llvm::any_of(partsOf(node), callsSyncthreads);
}

// `seen` holds the variables whose initialisers have been followed.
bool followsTheThread(const clang::Stmt* node, std::set<const clang::VarDecl*>& seen) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(node);
  const clang::VarDecl* variable = name != nullptr ? variableOf(name) : nullptr;
  if (variable == nullptr)
    return llvm::any_of(partsOf(node), [&](const clang::Stmt* part) { return followsTheThread(part, seen); });
  if (patternOf(*variable) == "get_local_id") return true;
  return seen.insert(variable).second && initialiserOf(*variable) != nullptr &&
         followsTheThread(initialiserOf(*variable), seen);
}

// The two sides run one after the other, so a barrier in one cannot stand in for a barrier in the other.
bool splitsABarrier(const clang::IfStmt& branch) {
  std::set<const clang::VarDecl*> seen;
  return callsSyncthreads(branch.getThen()) && callsSyncthreads(branch.getElse()) &&
         followsTheThread(branch.getCond(), seen);
}

// The jumps after which nothing more of `node` would run anyway.
void addLastJumps(const clang::Stmt* node, std::set<const clang::Stmt*>& jumps) {
  if (node == nullptr) return;
  if (isJump(node)) jumps.insert(node);
  if (const auto* block = dyn_cast<clang::CompoundStmt>(node)) addLastJumps(block->body_back(), jumps);
  if (const auto* branch = dyn_cast<clang::IfStmt>(node)) {
    addLastJumps(branch->getThen(), jumps);
    addLastJumps(branch->getElse(), jumps);
  }
}

}  // namespace

bool FunctionWriter::meets(const clang::Stmt* node) {
  if (node == nullptr || !variant_.synchronizes) return false;
  if (const auto known = meets_.find(node); known != meets_.end()) return known->second;
  return meets_[node] = variants_.isMeetingPoint(node, variant_) ||
                        llvm::any_of(partsOf(node), [&](const clang::Stmt* part) { return meets(part); });
}

// Empty while all threads are at work.
std::string FunctionWriter::guard() const { return masks_.empty() || masks_.back().isFull ? "" : masks_.back().name; }

// Masks have a type of their own, so that a profile and a debugger can tell them from the user's code.
std::string FunctionWriter::maskDeclaration(const std::string& name) {
  output_.support(kMaskType, site());
  return fmt::format("{} {}", kMaskType, name);
}

bool FunctionWriter::isMasked(const clang::Stmt* target) const {
  const Mask::Kind kind = target == nullptr ? Mask::Kind::Function : Mask::Kind::Loop;
  return steadiness_.isRagged(target) &&
         llvm::any_of(masks_, [&](const Mask& mask) { return mask.kind == kind && mask.loop == target; });
}

bool FunctionWriter::hasJumpOut(const clang::Stmt* node, bool masked, std::vector<const clang::Stmt*> inner) const {
  if (isJump(node)) return targetOf(node, inner) == nullptr && isMasked(targetOf(node, targets_)) == masked;
  if (isLoop(node) || isa<clang::SwitchStmt>(node)) inner.push_back(node);
  return !isa<clang::Expr>(node) &&
         llvm::any_of(partsOf(node), [&](const clang::Stmt* part) { return hasJumpOut(part, masked, inner); });
}

// One that is declared outside `node`.
bool FunctionWriter::updatesSteadyVariable(const clang::Stmt* node, std::set<const clang::VarDecl*>& own) const {
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
    for (const clang::Decl* declared : declarations->decls()) own.insert(dyn_cast<clang::VarDecl>(declared));
  }
  const std::vector<const clang::Stmt*> parts = partsOf(node);
  if (isa<clang::UnaryOperator, clang::BinaryOperator>(node) && steadiness_.isSteadyUpdate(node)) {
    const clang::VarDecl* changed = variableOf(llvm::cast<clang::Expr>(parts[0]));
    if (changed != nullptr && !own.contains(changed)) return true;
  }
  return llvm::any_of(parts, [&](const clang::Stmt* part) { return updatesSteadyVariable(part, own); });
}

// Threads that are not at work must keep up with the steady variables and the steady jumps, too.
bool FunctionWriter::isForAllThreads(const clang::Stmt* node) {
  if (meets(node)) return true;
  std::set<const clang::VarDecl*> own;
  return !guard().empty() &&
         (isa<clang::DeclStmt>(node) || updatesSteadyVariable(node, own) || hasJumpOut(node, false));
}

void FunctionWriter::guarded(const std::vector<const clang::Stmt*>& statements) {
  if (statements.empty()) return;
  lastJumps_.clear();
  addLastJumps(statements.back(), lastJumps_);
  const std::string mask = guard();
  comeTo(statements[0]);
  if (mask.empty()) {
    for (const clang::Stmt* node : statements) statement(node);
  } else if (statements.size() == 1) {
    controlled("if (" + mask + ")", statements[0]);
  } else {
    open("if (" + mask + ")");
    for (const clang::Stmt* node : statements) statement(node);
    close();
  }
  if (!exit_.empty()) line(std::exchange(exit_, "") + ":;");
}

void FunctionWriter::sequence(const std::vector<const clang::Stmt*>& statements) {
  std::vector<const clang::Stmt*> waiting;
  for (const clang::Stmt* node : statements) {
    if (isForAllThreads(node)) {
      guarded(std::exchange(waiting, {}));
      together(node);
      continue;
    }
    waiting.push_back(node);
    if (hasJumpOut(node, true)) guarded(std::exchange(waiting, {}));
  }
  guarded(waiting);
}

void FunctionWriter::maskedJump(const clang::Stmt* node, const clang::Stmt* target) {
  if (const auto* exit = dyn_cast<clang::ReturnStmt>(node); exit != nullptr && exit->getRetValue() != nullptr) {
    if (result_.empty()) statement(exit->getRetValue());
    if (!result_.empty()) line(result_ + " = " + returnedValue(exit->getRetValue()).asArgument() + ";");
  }
  Mask::Kind outermost = isa<clang::BreakStmt>(node) ? Mask::Kind::Loop : Mask::Kind::Round;
  if (target == nullptr) outermost = Mask::Kind::Function;
  std::string clearing = "false;";
  for (Mask& mask : llvm::reverse(masks_)) {
    mask.isFull = false;
    clearing.insert(0, mask.name + " = ");
    if (mask.kind == outermost && mask.loop == target) break;
  }
  line(clearing);
  if (lastJumps_.contains(node)) return;
  if (exit_.empty()) exit_ = freshLocal("onward");
  line("goto " + exit_ + ";");
}

void FunctionWriter::declarationTogether(const clang::VarDecl& variable) {
  const clang::Expr* value = initialiserOf(variable);
  if (value != nullptr) hoistIfNeeded(value);
  const bool isLentHarmlessly = value != nullptr && isLent(variable) && isHarmlessPlace(value);
  if (value == nullptr || guard().empty() || steadiness_.isSteady(variable) || isHarmless(value) || isLentHarmlessly)
    return declaration(variable);
  const clang::QualType type = isCopied(variable) ? variable.getType()->getPointeeType() : variable.getType();
  line(variableDeclaration(variable, true) + " = " + output_.zeroOf(type, site(), true) + ";");
  open("if (" + guard() + ")");
  initialise({nameOf(variable)}, type, value);
  close();
}

std::string FunctionWriter::maskedCondition(const clang::Expr* test, const std::string& mask) {
  return mask.empty() ? condition(test).asArgument() : mask + " && " + condition(test).at(Level::BitOr);
}

void FunctionWriter::branchTogether(const clang::IfStmt& branch) {
  const bool declares = branch.getInit() != nullptr || branch.getConditionVariable() != nullptr;
  if (declares) open("");
  if (branch.getInit() != nullptr) sequence({branch.getInit()});
  if (branch.getConditionVariable() != nullptr) declarationTogether(*branch.getConditionVariable());
  const auto writeSide = [&](const std::string& head, const clang::Stmt* side) {
    if (side == nullptr) return;
    open(head);
    sequence(statementsIn(side));
    close();
  };
  if (branch.isConstexpr()) {
    writeSide("", branch.getNondiscardedCase(context_).value_or(nullptr));
  } else if (steadiness_.isSteady(branch.getCond())) {
    writeSide("if (" + condition(branch.getCond()).text + ")", branch.getThen());
    writeSide("else", branch.getElse());
  } else {
    const char* doubt =
        "The threads of a block may come to different calls of __syncthreads() here, which CUDA leaves undefined. Kiln "
        "runs one side after the other. Move the call out of the branch.";
    if (splitsABarrier(branch)) item_.remarks.push_back({offset_, {Severity::Warning, {}, doubt}});
    hoistIfNeeded(branch.getCond());
    const std::string taken = freshLocal("taken");
    const std::string otherwise = branch.getElse() != nullptr ? freshLocal("otherwise") : "";
    line(fmt::format("{} = {};", maskDeclaration(taken), maskedCondition(branch.getCond(), guard())));
    if (!otherwise.empty())
      line(fmt::format("{} = {}!{};", maskDeclaration(otherwise), guard().empty() ? "" : guard() + " && ", taken));
    for (const auto& [mask, side] : {std::pair(taken, branch.getThen()), std::pair(otherwise, branch.getElse())}) {
      masks_.push_back({mask});
      writeSide("", side);
      masks_.pop_back();
    }
  }
  if (declares) close();
}

// The step and the test stand at the top, so that a plain continue reaches them.
void FunctionWriter::votedLoop(const clang::Stmt* node, const clang::Stmt* body, const clang::Expr* step) {
  const std::string looping = freshLocal("looping");
  const std::string first = freshLocal("first");
  const clang::Expr* test = conditionOf(node);
  line(fmt::format("{} = {};", maskDeclaration(looping), guard().empty() ? "true" : guard()));
  open(fmt::format("for ({} = true;; {} = false)", maskDeclaration(first), first));
  masks_.push_back({looping, Mask::Kind::Loop, node});
  targets_.push_back(node);
  const bool testsLast = isa<clang::DoStmt>(node);
  if (step != nullptr || testsLast) open("if (!" + first + ")");
  if (step != nullptr) sequence({step});
  if (step != nullptr) close();
  if (test != nullptr) {
    hoistIfNeeded(test);
    line(fmt::format("{} = {};", looping, maskedCondition(test, looping)));
  }
  if (testsLast) close();
  const std::string vote = fmt::format("kiln_count({}, true)", lanesAndMask());
  output_.support(vote, site());
  line("if (" + vote + " == 0) break;");

  const std::string inRound = freshLocal("in_round");
  line(fmt::format("{} = {};", maskDeclaration(inRound), looping));
  masks_.push_back({inRound, Mask::Kind::Round, node});
  sequence(statementsIn(body));
  // PoCL 6 crashes or hangs where a round ends in a branch that clears a mask, with no barrier after it.
  line("barrier(CLK_LOCAL_MEM_FENCE);");
  masks_.resize(masks_.size() - 2);
  targets_.pop_back();
  close();
}

void FunctionWriter::loopTogether(const clang::Stmt* node) {
  if (isa<clang::CXXForRangeStmt>(node))
    return site().refuse("a range-based loop in which threads meet", "Use a counter.");
  if (hasJumpOut(node, true)) {
    for (Mask& mask : masks_) mask.isFull = false;
  }
  if (declaresInItsCondition(node)) return site().refuse("a variable declared in a loop's condition");
  const auto* counted = dyn_cast<clang::ForStmt>(node);
  const clang::Stmt* start = counted != nullptr ? counted->getInit() : nullptr;
  const clang::Expr* step = counted != nullptr ? counted->getInc() : nullptr;
  const bool isSteady =
      !steadiness_.isRagged(node) && (conditionOf(node) == nullptr || steadiness_.isSteady(conditionOf(node)));
  const auto suitsAllThreads = [&](const clang::Stmt* part) {
    return part == nullptr ||
           (!meets(part) && (guard().empty() || steadiness_.isSteadyUpdate(part) || isHarmless(part)));
  };
  if (isSteady && suitsAllThreads(start) && suitsAllThreads(step)) {
    return loop(node, [this](const std::string& head, const clang::Stmt* body) {
      open(head);
      sequence(statementsIn(body));
      close();
    });
  }
  const auto* once = dyn_cast<clang::DoStmt>(node);
  const clang::Stmt* body = once != nullptr ? once->getBody() : partsOf(node).back();
  open("");
  if (start != nullptr) sequence({start});
  votedLoop(node, body, step);
  close();
}

void FunctionWriter::together(const clang::Stmt* node) {
  comeTo(node);
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
    for (const clang::VarDecl* variable : ownVariablesOf(*declarations)) declarationTogether(*variable);
  } else if (const auto* choice = dyn_cast<clang::IfStmt>(node)) {
    branchTogether(*choice);
  } else if (const auto* hinted = dyn_cast<clang::AttributedStmt>(node)) {
    together(hinted->getSubStmt());
  } else if (isLoop(node)) {
    loopTogether(node);
  } else if (isa<clang::CompoundStmt>(node)) {
    open("");
    sequence(partsOf(node));
    close();
  } else if (steadiness_.isSteadyUpdate(node) || (isJump(node) && !meets(node))) {
    statement(node);
  } else if (isa<clang::Expr, clang::ReturnStmt>(node)) {
    effectTogether(node);
  } else {
    site().refuse("a switch or a label under which threads meet", "Use if and else.");
  }
}

void FunctionWriter::effectTogether(const clang::Stmt* node) {
  const auto* exit = dyn_cast<clang::ReturnStmt>(node);
  const clang::Expr* value = bare(exit != nullptr ? exit->getRetValue() : llvm::cast<clang::Expr>(node));
  if (variants_.isVolatileSharedStore(value, variant_)) return storeInStep(value);
  hoistIfNeeded(value);
  const bool isDone = exit == nullptr && done_.contains(value);
  if (exit != nullptr && !isMasked(nullptr)) return statement(node);
  if (!isDone) guarded({node});
}

void FunctionWriter::writeBody() {
  const clang::Stmt* body = function_.getBody();
  commentsEnd_ = offsetOf(body->getBeginLoc(), context_);
  if (!variant_.synchronizes || workshop_.masking == Masking::None) return statementsOf(body);
  const std::vector<const clang::Stmt*> all = statementsIn(body);
  const auto rest = std::find_if(all.rbegin(), all.rend(), [&](const clang::Stmt* node) { return meets(node); }).base();
  // A return at the very end leaves nobody behind.
  const auto leavesEarly = [&](const clang::Stmt* node) {
    return hasReturn(node) && !(isJump(node) && node == all.back());
  };
  const bool needsMask =
      !entry_.allEnter || (steadiness_.isRagged(nullptr) && std::any_of(all.begin(), rest, leavesEarly));
  if (needsMask) {
    masks_.push_back({freshLocal("active"), Mask::Kind::Function, nullptr, entry_.allEnter});
    activeName_ = masks_[0].name;
    if (entry_.allEnter)
      line(maskDeclaration(activeName_) + " = true;  // a thread that has returned must still pass each barrier");
    if (!function_.getReturnType()->isVoidType()) {
      result_ = freshLocal("result");
      line(resultDeclaration(result_) + " = " +
           output_.zeroOf(
               returnsPlace(function_) ? function_.getReturnType() : function_.getReturnType().getNonReferenceType(),
               site(), true) +
           ";");
    }
  }
  sequence({all.begin(), rest});
  masks_.clear();
  const std::string leave = result_.empty() ? "return;" : "return " + result_ + ";";
  if (needsMask && rest != all.end()) line("if (!" + activeName_ + ") " + leave);
  if (!result_.empty() && rest == all.end()) line(leave);
  std::for_each(rest, all.end(), [this](const clang::Stmt* node) { statement(node); });
}

}  // namespace kiln::cuda
