// Puts the reports into one function's body. The functions that they call are in runtime.cpp.
#pragma once

#include <map>
#include <set>

#include "core/base/model/traced_program.h"
#include "core/code/guard/rewriting.h"

namespace kiln {

// What the functions of one program share.
struct TraceTables {
  TraceTables(const Program& program, const clang::ASTContext& context, TraceAim aim)
      : program(program), context(context), aim(aim) {}

  const Program& program;
  const clang::ASTContext& context;
  TraceAim aim;
  TracedProgram made;
  std::map<const clang::FunctionDecl*, int> functions;  // those that the user wrote, by their definitions
  std::set<const clang::FunctionDecl*> groupUsers;      // whose results depend on the work-group
  std::map<unsigned, Location> lines;                   // by the line of the text
  std::size_t localRegions = 0;                         // the most that any kernel has
};

inline bool isLocalPointer(clang::QualType type) {
  return type->isPointerType() && type->getPointeeType().getAddressSpace() == clang::LangAS::opencl_local;
}

AddressSpace addressSpaceOf(clang::QualType type);

// The variable that an access is written with: "in" for in[i].x.
std::string memoryNamedIn(const clang::Expr* place);

class BodyTracer {
public:
  BodyTracer(const clang::FunctionDecl& function, ExpandedText& text, TraceTables& tables);

  // The functions that it calls must have been rewritten. The body then needs `kiln` and the prologue.
  void rewrite();
  std::string prologue() const { return temporaries_ + parameterReports_; }
  // What comes before that in a kernel that is launched.
  const std::string& kernelPrologue() const { return kernelPrologue_; }

private:
  // Memory that an expression leads to.
  struct Target {
    const clang::Expr* node;  // an lvalue, or else a pointer
    bool isPointer = false;
    clang::QualType type;           // of the elements
    std::size_t lanes = 1;          // how many of them
    const clang::Expr* index = {};  // the pointer is to move by this, times `stride` elements
    std::size_t stride = 0;
  };

  // statements.cpp
  Location placeOf(clang::SourceLocation place);
  std::uint32_t addSite(TraceSite site, clang::SourceLocation place);
  std::string reportOf(std::uint32_t site) const;
  void countStatement(std::uint32_t site, clang::SourceLocation place, double operations, bool mayLeadLine);
  std::string reportOfStatement(const clang::Stmt* node);
  void visitStatement(const clang::Stmt* node, bool isInBlock);
  void visitParts(const clang::Stmt* node);
  void visitBody(const clang::Stmt* node);
  void visitLoop(const clang::Stmt* loop);
  std::string reportOfRound(const clang::Stmt* loop, const clang::Expr* step);
  void visitForLoop(const clang::ForStmt& loop);

  // expressions.cpp
  void visitExpression(const clang::Stmt* node);
  void visitAccess(const clang::Expr& whole, const clang::Expr* place, bool reads, bool writes);
  void visitCall(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  void visitBuiltIn(const clang::CallExpr& call, llvm::StringRef name);
  void report(const clang::Expr& whole, const Target& target, TraceSite site);
  bool route(const Target& target, const std::string& before, const std::string& after);
  void reportAddress(const Target& target, TraceSite site);

  // values.cpp
  std::string newTemporary(const std::string& type);
  std::string reportOfBytes(TraceSite site, clang::SourceLocation place, const std::string& space,
                            const std::string& pointer, const std::string& bytes);
  int addVariable(const clang::VarDecl& variable);
  std::string reportOfVariable(const clang::VarDecl& variable);
  std::string reportsOfVariables(const clang::Stmt* node);
  std::string keepLocalRegion(int variable, const std::string& pointer, const std::string& bytes);
  void reportParameters();
  void closeScope(std::size_t firstVariable);
  void follow(const clang::Expr& whole, const std::string& report, const std::string& storedPointer = {});
  void reportStore(const clang::Expr& whole, const Target& target, TraceSite site);
  void reportImageStore(const clang::CallExpr& call);
  void reportLocalContents(const clang::CallExpr& barrier);

  const clang::FunctionDecl& function_;
  const clang::ASTContext& context_;
  ExpandedText& text_;
  TraceTables& tables_;
  TraceAim aim_;
  int index_ = -1;  // in the tables; -1 for a function that the translation of CUDA adds
  std::string temporaries_;
  std::string parameterReports_;
  std::string kernelPrologue_;
  int temporaryCount_ = 0;
  std::size_t localRegions_ = 0;
  std::optional<std::uint32_t> openSite_;  // of the statements since the last branch
  std::set<std::pair<std::string, int>> ledLines_;
  std::set<const clang::Stmt*> visited_;
  std::vector<int> variablesInScope_;
};

}  // namespace kiln
