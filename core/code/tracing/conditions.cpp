#include "core/code/tracing/conditions.h"

#include <fmt/core.h>

#include "core/base/model/text.h"
#include "core/code/analysis/parse.h"
#include "core/code/source/places.h"
#include "core/code/tracing/statement_kinds.h"

namespace kiln {
namespace {

struct StatementStart {
  Location where;
  std::size_t offset;
  bool isInBlock;
};

// Finds the statement that a breakpoint on each line stands before.
class StartFinder {
public:
  StartFinder(const Program& program, const clang::SourceManager& sources) : program_(program), sources_(sources) {}

  std::vector<StatementStart> startsIn(const clang::FunctionDecl& function) {
    starts_.clear();
    visit(function.getBody(), true);
    return starts_;
  }

private:
  int lineOf(const clang::Stmt* node) const { return sources_.getExpansionLineNumber(node->getBeginLoc()); }

  void visit(const clang::Stmt* node, bool isInBlock) {
    const std::vector<const clang::Stmt*> inner = statementsWithin(node);
    const clang::Stmt* body = isLoop(node) ? inner.back() : nullptr;
    const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(body);
    if (block != nullptr) body = block->body_front();
    // On a line that holds a whole loop, a condition is about the counter.
    const bool yieldsToBody = body != nullptr && lineOf(body) == lineOf(node);
    if (isUsersStatement(node) && !yieldsToBody) add(node, isInBlock);
    for (const clang::Stmt* part : inner) visit(part, llvm::isa<clang::CompoundStmt>(node));
  }

  void add(const clang::Stmt* node, bool isInBlock) {
    const clang::SourceLocation place = sources_.getExpansionLoc(node->getBeginLoc());
    if (lineOf(node) == lastLine_) return;
    lastLine_ = lineOf(node);
    starts_.push_back({program_.locate(lastLine_, 0), sources_.getFileOffset(place), isInBlock});
  }

  const Program& program_;
  const clang::SourceManager& sources_;
  std::vector<StatementStart> starts_;
  int lastLine_ = 0;
};

// Why the text cannot stand as one expression that changes nothing; empty if it can.
std::string flawOf(const std::string& condition) {
  int depth = 0;
  for (std::size_t i = 0; i < condition.size() && depth >= 0; ++i) {
    const llvm::StringRef rest = llvm::StringRef(condition).substr(i);
    const llvm::StringRef before = llvm::StringRef(condition).take_front(i);
    depth += (rest[0] == '(' ? 1 : 0) - (rest[0] == ')' ? 1 : 0);
    if (llvm::StringRef(";{}#\n\r\\").contains(rest[0]) || rest.starts_with("//") || rest.starts_with("/*"))
      return "A condition is one expression, such as x > 3.";
    const bool shifts = before.ends_with("<<") || before.ends_with(">>");
    const bool compares = rest.starts_with("==") || (i > 0 && llvm::StringRef("=!<>").contains(before.back()));
    if (rest.starts_with("++") || rest.starts_with("--") || (rest[0] == '=' && (shifts || !compares)))
      return "A condition must not change anything. To compare, write ==.";
  }
  return depth == 0 ? "" : "The brackets of the condition do not match.";
}

// The translation of CUDA has none of these left.
std::string cudaNamesFor(const std::string& condition, const Program& program) {
  std::string defines;
  for (const auto& [name, query] : {std::pair{"threadIdx", "get_local_id"},
                                    {"blockIdx", "get_group_id"},
                                    {"blockDim", "get_local_size"},
                                    {"gridDim", "get_num_groups"}}) {
    const bool isUsersOwn = program.text.find(std::string(name) + " =") != std::string::npos;
    if (condition.find(name) != std::string::npos && !isUsersOwn)
      defines += fmt::format("#define {0} ((uint3)((uint){1}(0), (uint){1}(1), (uint){1}(2)))\n", name, query);
  }
  return defines;
}

}  // namespace

Conditioned withConditions(const Program& program, const ClangSetup& setup,
                           const std::vector<Breakpoint>& breakpoints) {
  Conditioned made{program, setup};
  const auto hasCondition = [](const Breakpoint& breakpoint) { return !breakpoint.condition.empty(); };
  if (std::ranges::none_of(breakpoints, hasCondition)) return made;

  std::vector<StatementStart> starts;
  made.error = rewriteProgram(program, setup, [&](const clang::ASTContext& context, ExpandedText&) {
    StartFinder finder(program, context.getSourceManager());
    for (const clang::FunctionDecl* function : functionsOfProgram(context)) {
      if (function->doesThisDeclarationHaveABody()) llvm::append_range(starts, finder.startsIn(*function));
    }
  });
  made.setup.prelude += fmt::format("int {}(int);\n", kConditionFunction);
  std::vector<TextEdit> edits;
  for (const Breakpoint& breakpoint : llvm::make_filter_range(breakpoints, hasCondition)) {
    if (const std::string flaw = flawOf(breakpoint.condition); !flaw.empty())
      made.error = Diagnostic{Severity::Error, breakpoint.where, flaw, DiagnosticCode::BadSetting};
    made.setup.prelude += cudaNamesFor(breakpoint.condition, program);
    const std::string call = fmt::format("{}(({}) ? 1 : 0)", kConditionFunction, breakpoint.condition);
    for (const StatementStart& start : starts) {
      if (start.where.line != breakpoint.where.line || start.where.file != breakpoint.where.file) continue;
      edits.push_back({{start.offset, start.offset}, start.isInBlock ? call + "; " : "if (" + call + ") {} else "});
    }
  }
  made.program.text = withEdits(program.text, edits);
  return made;
}

}  // namespace kiln
