// BodyTracer: the walk over statements. Inner parts are changed before the whole.
#include <fmt/core.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/nodes.h"
#include "core/code/tracing/body_tracer.h"
#include "core/code/tracing/operations.h"
#include "core/code/tracing/statement_kinds.h"

namespace kiln {
namespace {

// What a statement works out itself, before those within it.
double operationsOfHead(const clang::Stmt* node, const clang::ASTContext& context) {
  if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(node)) return 1 + operationsIn(branch->getCond(), context);
  if (const auto* choice = llvm::dyn_cast<clang::SwitchStmt>(node)) return 1 + operationsIn(choice->getCond(), context);
  if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(node))
    return operationsIn(loop->getInit(), context) + operationsIn(loop->getCond(), context);
  return isLoop(node) ? 0 : operationsIn(node, context);
}

// Whether Clang's range of the statement stops short of its semicolon.
bool lacksItsSemicolon(const clang::Stmt* node) {
  if (llvm::isa<clang::CompoundStmt, clang::NullStmt, clang::DeclStmt>(node)) return false;
  const std::vector<const clang::Stmt*> inner = statementsWithin(node);
  return inner.empty() || llvm::isa<clang::DoStmt>(node) || lacksItsSemicolon(inner.back());
}

}  // namespace

BodyTracer::BodyTracer(const clang::FunctionDecl& function, ExpandedText& text, TraceTables& tables)
    : function_(function), context_(tables.context), text_(text), tables_(tables), aim_(tables.aim) {}

void BodyTracer::rewrite() {
  const clang::Stmt* body = function_.getBody();
  if (placeOf(function_.getLocation()).line > 0) {
    index_ = static_cast<int>(tables_.made.functions.size());
    tables_.functions[&function_] = index_;
    tables_.made.functions.push_back({function_.getNameAsString(), placeOf(body->getEndLoc())});
  }
  if (isOpenClKernel(function_))
    kernelPrologue_ = reportOf(addSite({SiteKind::Start}, function_.getLocation())) + ";\n";
  reportParameters();
  visitStatement(body, true);
  closeScope(0);
}

Location BodyTracer::placeOf(clang::SourceLocation place) {
  const unsigned line = context_.getSourceManager().getExpansionLineNumber(place);
  const auto [known, isNew] = tables_.lines.try_emplace(line);
  if (isNew) known->second = tables_.program.locate(static_cast<int>(line), 0);
  return known->second;
}

std::uint32_t BodyTracer::addSite(TraceSite site, clang::SourceLocation place) {
  site.where = placeOf(place);
  site.function = index_;
  tables_.made.sites.push_back(std::move(site));
  return static_cast<std::uint32_t>(tables_.made.sites.size() - 1);
}

// An expression that gives `kiln`.
std::string BodyTracer::reportOf(std::uint32_t site) const {
  return aim_ == TraceAim::Hits ? "kiln" : fmt::format("kiln_pass(kiln, {})", site);
}

void BodyTracer::countStatement(std::uint32_t site, clang::SourceLocation place, double operations, bool mayLeadLine) {
  const Location where = placeOf(place);
  const bool leadsLine = mayLeadLine && ledLines_.emplace(where.file, where.line).second;
  tables_.made.statements.push_back({where, site, operations, leadsLine});
}

// What is to stand before the statement, if anything.
std::string BodyTracer::reportOfStatement(const clang::Stmt* node) {
  if (index_ < 0 || !isUsersStatement(node) || placeOf(node->getBeginLoc()).line == 0) return "";
  const bool joinsLast = aim_ == TraceAim::Costs && openSite_;
  if (!joinsLast) openSite_ = addSite({SiteKind::Statement}, node->getBeginLoc());
  countStatement(*openSite_, node->getBeginLoc(), operationsOfHead(node, context_), true);
  return joinsLast ? "" : reportOf(*openSite_) + ";\n";
}

void BodyTracer::visitStatement(const clang::Stmt* node, bool isInBlock) {
  // A hint such as `unroll` must stand directly before its loop, and changes no result.
  if (const auto* hinted = llvm::dyn_cast<clang::AttributedStmt>(node)) {
    text_.eraseBefore(hinted->getSubStmt()->getBeginLoc(), hinted->getBeginLoc());
    return visitStatement(hinted->getSubStmt(), isInBlock);
  }
  const std::string before = reportOfStatement(node);
  visitParts(node);
  const std::string after = reportsOfVariables(node);
  if (!llvm::isa<clang::Expr, clang::DeclStmt, clang::NullStmt>(node)) openSite_.reset();
  if (before.empty() && after.empty()) return;
  text_.insertBefore(node->getBeginLoc(), (isInBlock ? "" : "{ ") + before);
  text_.insertAfterStatement(node, lacksItsSemicolon(node), after + (isInBlock ? "" : "}\n"));
}

void BodyTracer::visitParts(const clang::Stmt* node) {
  if (isLoop(node)) return visitLoop(node);
  if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(node)) {
    const std::size_t outer = variablesInScope_.size();
    for (const clang::Stmt* statement : block->body()) visitStatement(statement, true);
    return closeScope(outer);
  }
  if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(node)) visitExpression(branch->getCond());
  if (const auto* choice = llvm::dyn_cast<clang::SwitchStmt>(node)) visitExpression(choice->getCond());
  const std::vector<const clang::Stmt*> inner = statementsWithin(node);
  if (inner.empty()) visitExpression(node);
  for (const clang::Stmt* statement : inner) visitBody(statement);
}

// A statement that control may jump to.
void BodyTracer::visitBody(const clang::Stmt* node) {
  openSite_.reset();
  visitStatement(node, false);
}

// An expression, or nothing.
std::string BodyTracer::reportOfRound(const clang::Stmt* loop, const clang::Expr* step) {
  if (index_ < 0) return "";
  const clang::Stmt* test = conditionOfLoop(loop);
  const clang::SourceLocation place = llvm::isa<clang::DoStmt>(loop) ? test->getBeginLoc() : loop->getBeginLoc();
  const std::uint32_t site = addSite({SiteKind::Round}, place);
  const double operations = 1 + operationsIn(step, context_) + operationsIn(test, context_);
  countStatement(site, place, operations, llvm::isa<clang::DoStmt>(loop));
  return reportOf(site);
}

void BodyTracer::visitLoop(const clang::Stmt* loop) {
  if (const auto* counted = llvm::dyn_cast<clang::ForStmt>(loop)) return visitForLoop(*counted);
  const clang::Stmt* test = conditionOfLoop(loop);
  visitExpression(test);
  visitBody(statementsWithin(loop).back());
  const std::string round = reportOfRound(loop, nullptr);
  if (!round.empty()) text_.insertBefore(test->getBeginLoc(), round + ", ");
}

void BodyTracer::visitForLoop(const clang::ForStmt& loop) {
  const std::size_t outer = variablesInScope_.size();
  visitExpression(loop.getInit());
  const std::string counters = reportsOfVariables(loop.getInit());
  visitExpression(loop.getCond());
  visitExpression(loop.getInc());
  visitBody(loop.getBody());
  const std::string round = reportOfRound(&loop, loop.getInc());
  closeScope(outer);
  if (!round.empty() && loop.getInc() != nullptr) text_.insertBefore(loop.getInc()->getBeginLoc(), round + ", ");
  if (!round.empty() && loop.getInc() == nullptr) text_.insertBefore(loop.getRParenLoc(), round);
  if (counters.empty()) return;

  // No statement can follow a declaration in the loop's head, so that moves into a block around the loop.
  const std::string declaration = text_.textOf(loop.getInit());
  text_.replace(loop.getInit(), ";");
  text_.insertBefore(loop.getBeginLoc(), "{ " + declaration + counters);
  text_.insertAfterStatement(&loop, lacksItsSemicolon(&loop), "}\n");
}

}  // namespace kiln
