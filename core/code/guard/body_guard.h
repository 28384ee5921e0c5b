// Puts the checks into one function's body.
//
// Every pointer has a span beside it: the buffer or array that it came from. Arithmetic and casts leave the span as it
// is, and assignments, calls and returns copy it. An access becomes a call that gives back the same address, or that of
// a sink if the address lies outside the span. The functions that it calls are in runtime.cpp.
#pragma once

#include <clang/AST/Expr.h>

#include <map>
#include <optional>
#include <set>

#include "core/code/guard/rewriting.h"
#include "core/code/guard/tables.h"

namespace kiln {

// A value of this type travels with a span.
inline bool hasSpan(clang::QualType type) { return type->isPointerType() || type->isImageType(); }

class BodyGuard {
public:
  BodyGuard(const clang::FunctionDecl& function, GuardAim aim, ExpandedText& text, GuardTables& tables);

  // Rewrites the body in `text`. It then needs `kiln`, the declarations, and a value in each parameter's span.
  void rewrite();

  // OpenCL C has no recursion, so the temporaries of the whole function can be declared once, at its top.
  const std::string& declarations() const { return declarations_; }

  // The address of the span, as code.
  std::string spanOfVariable(const clang::VarDecl& variable);

private:
  // Memory that a pointer leads to.
  struct Target {
    std::string pointer;   // code, of any type in the space of `type`
    std::string span;      // code
    clang::QualType type;  // of the elements
    std::size_t bytes = 0;
    std::size_t alignment = 1;
    std::string offset = "0";  // code: bytes to add to `pointer`
  };

  // body_guard.cpp: the walk, and arithmetic.
  void findEscapes(const clang::Stmt* node);
  void visit(const clang::Stmt* node);
  void visitDeclarations(const clang::DeclStmt& statement);
  void guard(const clang::Stmt* node);
  void guardOperator(const clang::BinaryOperator& operation);
  void guardDivisor(const clang::BinaryOperator& division);
  void watchResult(const clang::Expr& expression);
  std::string newTemporary(const std::string& type);

  // pointers.cpp: where a pointer comes from.
  std::string newSpan();
  std::string unknownSpan();
  bool isTracked(const clang::ValueDecl* variable) const;
  std::string spanOfPointer(const clang::Expr* pointer);
  std::string spanOfCast(const clang::CastExpr& cast);
  std::string spanOfPlace(const clang::Expr* place);
  void bind(const clang::Expr* pointer, const std::string& span);
  void followChoice(const clang::ConditionalOperator& choice);
  void followCall(const clang::CallExpr& call, const clang::FunctionDecl& callee);

  // accesses.cpp: reads and writes.
  void guardAccess(const clang::Expr* place, Deed deed);
  std::optional<std::string> narrowToMember(const clang::Expr* place);
  Target targetOf(const clang::Expr* pointer);
  std::optional<std::string> checked(const Target& target, clang::SourceLocation where, Deed deed);
  void guardPointee(const clang::Expr* pointer, Deed deed);

  // builtins.cpp: the built-in functions that touch memory.
  void guardBuiltIn(const clang::CallExpr& call, llvm::StringRef name);
  void guardVectorAccess(const clang::CallExpr& call, llvm::StringRef name);
  void guardGroupCopy(const clang::CallExpr& call);
  void guardImageAccess(const clang::CallExpr& call, Deed deed);

  const clang::FunctionDecl& function_;
  const clang::ASTContext& context_;
  GuardAim aim_;
  ExpandedText& text_;
  GuardTables& tables_;
  std::string declarations_;
  int temporaries_ = 0;
  std::set<const clang::Stmt*> visited_;
  std::set<const clang::ValueDecl*> escaped_;  // pointers whose own address is taken
  std::map<const clang::VarDecl*, std::string> variableSpans_;
  std::map<const clang::Expr*, std::string> resultSpans_;  // of choices and calls
};

}  // namespace kiln
