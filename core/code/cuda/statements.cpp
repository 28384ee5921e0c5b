// Statements, as one thread runs them. Each keeps its comments, and leads back to its line.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <fmt/core.h>

#include "core/base/model/text.h"
#include "core/code/cuda/function_writer.h"

namespace kiln::cuda {
namespace {

bool isTriviallyMade(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record == nullptr || record->hasTrivialDefaultConstructor();
}

// C has no expression for an array whose elements a constructor makes, or that is a copy of another.
bool needsStatements(const clang::Expr* value) {
  value = bare(value);
  const auto* list = dyn_cast<clang::InitListExpr>(value);
  if (list == nullptr)
    return value->getType()->isArrayType() && !isa<clang::StringLiteral, clang::ImplicitValueInitExpr>(value);
  return list->hasArrayFiller() && !isa<clang::ImplicitValueInitExpr>(list->getArrayFiller()) &&
         !isTriviallyMade(list->getArrayFiller()->getType());
}

}  // namespace

void FunctionWriter::line(const std::string& text) {
  item_.lines.push_back({output_.text.lineAt(offset_), std::string(2 * static_cast<std::size_t>(depth_), ' ') + text});
}

void FunctionWriter::open(const std::string& head) {
  const bool followsBrace = head.starts_with("else") && trimmed(item_.lines.back().text) == "}";
  if (followsBrace) item_.lines.pop_back();
  line((followsBrace ? "} " : "") + head + (head.empty() ? "{" : " {"));
  ++depth_;
}

void FunctionWriter::close() {
  --depth_;
  line("}");
}

void FunctionWriter::writeCommentsBefore(std::size_t offset) {
  const Text& text = output_.text;
  if (offset == kNowhere || offset <= commentsEnd_) return;
  for (auto comment = std::ranges::lower_bound(text.comments, commentsEnd_, {}, &Comment::begin);
       comment != text.comments.end() && comment->begin < offset; ++comment) {
    if (text.characters[comment->begin + 2] == '@') continue;
    int source = text.lineAt(comment->begin);
    const std::string words = text.textOf(*comment);
    for (const llvm::StringRef part : llvm::split(words, '\n')) {
      // A backslash would take the next line of code into the comment.
      const std::string piece = part.trim().rtrim('\\').str();
      const bool followsCode = !item_.lines.empty() && item_.lines.back().source == source && words.starts_with("//");
      if (followsCode) item_.lines.back().text += "  " + piece;
      if (!followsCode)
        item_.lines.push_back({source++, std::string(2 * static_cast<std::size_t>(depth_), ' ') + piece});
    }
  }
  commentsEnd_ = offset;
}

void FunctionWriter::comeTo(const clang::Stmt* node) {
  const std::size_t offset = offsetOf(node->getBeginLoc(), context_);
  if (offset == kNowhere) return;
  writeCommentsBefore(offset);
  offset_ = offset;
}

void FunctionWriter::statementsOf(const clang::Stmt* node) {
  const auto* block = dyn_cast<clang::CompoundStmt>(node);
  if (block == nullptr) return statement(node);
  for (const clang::Stmt* part : block->body()) statement(part);
  writeCommentsBefore(offsetOf(block->getRBracLoc(), context_));
}

void FunctionWriter::controlled(const std::string& head, const clang::Stmt* body) {
  open(head);
  const std::size_t first = item_.lines.size();
  statementsOf(body);
  close();
  // One plain statement on the line of its head stays there.
  const bool isPlain = isa<clang::Expr, clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(body);
  std::vector<Line>& lines = item_.lines;
  if (!isPlain || lines.size() != first + 2 || lines[first].source != lines[first - 1].source) return;
  lines[first - 1].text.pop_back();
  lines[first - 1].text += trimmed(lines[first].text);
  lines.resize(first);
}

void FunctionWriter::branch(const clang::IfStmt& branch) {
  const bool declares = branch.getInit() != nullptr || branch.getConditionVariable() != nullptr;
  if (declares || branch.isConstexpr()) open("");
  if (branch.getInit() != nullptr) statement(branch.getInit());
  if (branch.getConditionVariable() != nullptr) declaration(*branch.getConditionVariable());
  if (branch.isConstexpr()) {
    if (const auto taken = branch.getNondiscardedCase(context_); taken && *taken != nullptr) statementsOf(*taken);
  } else {
    controlled("if (" + condition(branch.getCond()).text + ")", branch.getThen());
    const clang::Stmt* rest = branch.getElse();
    for (const auto* next = llvm::dyn_cast_or_null<clang::IfStmt>(rest);
         next != nullptr && !next->hasInitStorage() && !next->hasVarStorage() && !next->isConstexpr();
         next = llvm::dyn_cast_or_null<clang::IfStmt>(rest)) {
      offset_ = siteOf(next).offset;
      controlled("else if (" + condition(next->getCond()).text + ")", next->getThen());
      rest = next->getElse();
    }
    if (rest != nullptr) offset_ = siteOf(rest).offset;
    if (rest != nullptr) controlled("else", rest);
  }
  if (declares || branch.isConstexpr()) close();
}

// The part of a for loop's head before the first semicolon. What does not fit there goes in front of it, in a block.
std::string FunctionWriter::startOfLoop(const clang::Stmt* start, bool& opensBlock) {
  if (start == nullptr) return "";
  const auto* declarations = dyn_cast<clang::DeclStmt>(start);
  if (declarations == nullptr) return code(llvm::cast<clang::Expr>(start)).text;
  const auto* variable =
      declarations->isSingleDecl() ? dyn_cast<clang::VarDecl>(declarations->getSingleDecl()) : nullptr;
  if (variable != nullptr && variable->getType()->isScalarType() && variable->hasInit())
    return variableDeclaration(*variable, false) + " = " + initialValue(variable->getInit(), false);
  opensBlock = true;
  open("");
  statement(start);
  return "";
}

void FunctionWriter::loop(const clang::Stmt* node,
                          const std::function<void(const std::string&, const clang::Stmt*)>& writeBody) {
  const auto test = [&] { return conditionOf(node) != nullptr ? condition(conditionOf(node)).text : ""; };
  if (declaresInItsCondition(node)) site().refuse("a variable declared in a loop's condition");
  bool opensBlock = false;
  targets_.push_back(node);
  if (const auto* counted = dyn_cast<clang::ForStmt>(node)) {
    const std::string start = startOfLoop(counted->getInit(), opensBlock);
    writeBody(fmt::format("for ({}; {}; {})", start, test(),
                          counted->getInc() != nullptr ? code(counted->getInc()).text : ""),
              counted->getBody());
  } else if (const auto* plain = dyn_cast<clang::WhileStmt>(node)) {
    writeBody("while (" + test() + ")", plain->getBody());
  } else if (const auto* once = dyn_cast<clang::DoStmt>(node)) {
    writeBody("do", once->getBody());
    offset_ = siteOf(once->getCond()).offset;
    line("while (" + test() + ");");
  } else {
    const auto& range = *llvm::cast<clang::CXXForRangeStmt>(node);
    opensBlock = true;
    open("");
    for (const clang::Stmt* start : std::initializer_list<const clang::Stmt*>{
             range.getInit(), range.getRangeStmt(), range.getBeginStmt(), range.getEndStmt()}) {
      if (start != nullptr) statement(start);
    }
    open(fmt::format("for (; {}; {})", test(), code(range.getInc()).text));
    declaration(*range.getLoopVariable());
    statementsOf(range.getBody());
    close();
  }
  targets_.pop_back();
  if (opensBlock) close();
}

void FunctionWriter::cases(const clang::SwitchStmt& cases) {
  if (cases.hasInitStorage() || cases.hasVarStorage()) site().refuse("a variable declared in the head of a switch");
  targets_.push_back(&cases);
  controlled("switch (" + code(cases.getCond()).text + ")", cases.getBody());
  targets_.pop_back();
}

// In C, a label cannot stand in front of a declaration.
void FunctionWriter::labelled(const clang::Stmt* node) {
  if (const auto* label = dyn_cast<clang::LabelStmt>(node)) {
    line(fmt::format("{}_label:;", label->getName()));
    return statement(label->getSubStmt());
  }
  const auto* numbered = dyn_cast<clang::CaseStmt>(node);
  if (numbered != nullptr && numbered->caseStmtIsGNURange()) site().refuse("a range of cases", "Use if and else.");
  const clang::Stmt* next = llvm::cast<clang::SwitchCase>(node)->getSubStmt();
  const std::string label = numbered != nullptr
                                ? "case " + llvm::toString(numbered->getLHS()->EvaluateKnownConstInt(context_), 10)
                                : "default";
  line(label + (isa<clang::DeclStmt, clang::NullStmt, clang::AttributedStmt>(next) ? ":;" : ":"));
  statement(next);
}

Fragment FunctionWriter::returnedValue(const clang::Expr* value) {
  return returnsPlace(function_) ? address(value) : code(value);
}

void FunctionWriter::jump(const clang::Stmt* node) {
  const clang::Stmt* target = targetOf(node, targets_);
  if (isMasked(target)) return maskedJump(node, target);
  const auto* exit = dyn_cast<clang::ReturnStmt>(node);
  if (exit == nullptr) return line(isa<clang::BreakStmt>(node) ? "break;" : "continue;");
  const clang::Expr* value = exit->getRetValue();
  if (value != nullptr && !value->getType()->isVoidType()) return line("return " + returnedValue(value).text + ";");
  if (value != nullptr) statement(value);
  line(isa<clang::CXXConstructorDecl>(function_) ? "return self;" : "return;");
}

void FunctionWriter::initialise(const Fragment& place, clang::QualType type, const clang::Expr* value) {
  const clang::Expr* plain = bare(value);
  const auto* made = dyn_cast<clang::CXXConstructExpr>(plain);
  if (made != nullptr && made->getNumArgs() == 0 && made->getConstructor()->isTrivial() &&
      !made->requiresZeroInitialization())
    return;
  const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type);
  if (array == nullptr)
    return line(place.text + " = " + (type->isReferenceType() ? address(value) : code(value)).asArgument() + ";");

  const auto* list = dyn_cast<clang::InitListExpr>(plain);
  const unsigned listed = list != nullptr ? list->getNumInits() : 0;
  for (unsigned i = 0; i < listed; ++i)
    initialise({fmt::format("{}[{}]", place.text, i)}, array->getElementType(), list->getInit(i));
  if (listed == array->getZExtSize()) return;
  const auto* copy = dyn_cast<clang::ArrayInitLoopExpr>(plain);
  const clang::Expr* filler = list != nullptr ? list->getArrayFiller() : value;
  // Mesa 25 loses the first of the structs that a loop stores, if the loop is short enough to be unrolled.
  constexpr unsigned kMostUnrolled = 32;
  if (copy == nullptr && array->getElementType()->isRecordType() && array->getZExtSize() <= kMostUnrolled) {
    for (unsigned i = listed; i < array->getZExtSize(); ++i)
      initialise({fmt::format("{}[{}]", place.text, i)}, array->getElementType(), filler);
    return;
  }
  const std::string index = freshLocal("item");
  const Fragment element{fmt::format("{}[{}]", place.text, index)};
  open(fmt::format("for (int {0} = {1}; {0} < {2}; ++{0})", index, listed, array->getZExtSize()));
  if (copy != nullptr) {
    const std::string outer = std::exchange(copyIndex_, index);
    initialise(element, array->getElementType(), copy->getSubExpr());
    copyIndex_ = outer;
  } else {
    initialise(element, array->getElementType(), filler);
  }
  close();
}

void FunctionWriter::declaration(const clang::VarDecl& variable) {
  const clang::Expr* value = initialiserOf(variable);
  if (value != nullptr && (isLent(variable) || !needsStatements(value)))
    return line(variableDeclaration(variable, false) + " = " + initialValue(value, isLent(variable)) + ";");
  line(variableDeclaration(variable, true) + ";");
  if (value != nullptr) initialise({nameOf(variable)}, variable.getType(), value);
}

// The others are declared by the kernel, or outside any function.
std::vector<const clang::VarDecl*> FunctionWriter::ownVariablesOf(const clang::DeclStmt& declarations) {
  std::vector<const clang::VarDecl*> own;
  for (const clang::Decl* declared : declarations.decls()) {
    const auto* variable = dyn_cast<clang::VarDecl>(declared);
    if (variable != nullptr && variants_.homeOf(*variable) == Home::Private) own.push_back(variable);
  }
  return own;
}

void FunctionWriter::statement(const clang::Stmt* node) {
  comeTo(node);
  if (const auto* effect = dyn_cast<clang::Expr>(node)) {
    const std::string text = code(effect).text;
    if (text != "(void)0") line(text + ";");
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
    for (const clang::VarDecl* variable : ownVariablesOf(*declarations)) declaration(*variable);
  } else if (const auto* choice = dyn_cast<clang::IfStmt>(node)) {
    branch(*choice);
  } else if (isLoop(node)) {
    loop(node, [this](const std::string& head, const clang::Stmt* body) { controlled(head, body); });
  } else if (const auto* hinted = dyn_cast<clang::AttributedStmt>(node)) {
    hint(*hinted);
    statement(hinted->getSubStmt());
  } else if (const auto* numbered = dyn_cast<clang::SwitchStmt>(node)) {
    cases(*numbered);
  } else if (const auto* leap = dyn_cast<clang::GotoStmt>(node)) {
    if (variant_.synchronizes) site().refuse("a goto in a function whose threads meet at barriers");
    line(fmt::format("goto {}_label;", leap->getLabel()->getNameAsString()));
  } else if (isa<clang::CompoundStmt>(node)) {
    controlled("", node);
  } else if (isa<clang::SwitchCase, clang::LabelStmt>(node)) {
    labelled(node);
  } else if (isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(node)) {
    jump(node);
  } else if (!isa<clang::NullStmt>(node)) {
    site().refuse(isa<clang::AsmStmt>(node) ? "inline PTX" : "this kind of statement");
  }
}

// Some drivers warn of a loop that they cannot unroll, so only one of a known length keeps the hint.
void FunctionWriter::hint(const clang::AttributedStmt& hinted) {
  const auto* counted = dyn_cast<clang::ForStmt>(hinted.getSubStmt());
  const auto* test = counted != nullptr && counted->getCond() != nullptr
                         ? dyn_cast<clang::BinaryOperator>(bare(counted->getCond()))
                         : nullptr;
  const auto* start = test != nullptr ? llvm::dyn_cast_or_null<clang::DeclStmt>(counted->getInit()) : nullptr;
  const auto* counter =
      start != nullptr && start->isSingleDecl() ? dyn_cast<clang::VarDecl>(start->getSingleDecl()) : nullptr;
  const auto* wish = dyn_cast<clang::LoopHintAttr>(hinted.getAttrs()[0]);
  const bool isWanted = wish != nullptr && wish->getState() == clang::LoopHintAttr::Enable;
  if (isWanted && counter != nullptr && counter->hasInit() && counter->getInit()->isEvaluatable(context_) &&
      test->getRHS()->isEvaluatable(context_) && !meets(counted))
    line("#pragma unroll");
}

}  // namespace kiln::cuda
