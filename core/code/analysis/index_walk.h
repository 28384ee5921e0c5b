// Runs a kernel's body on symbols in place of numbers, to write down where it touches memory. Helpers are walked at
// each call. Whatever is not arithmetic on ids, counters and arguments becomes data, of which only a bound is known.
#pragma once

#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>

#include "core/base/model/signature.h"
#include "core/code/analysis/index_terms.h"

namespace kiln {

class IndexWalk {
public:
  // `kernel` has its arguments and their usage.
  IndexWalk(const clang::FunctionDecl& function, const Kernel& kernel);

  struct Models {
    IndexModel indices;
    IndexModel coordinates;
  };

  Models run();

private:
  // A number, a vector, or an address. A struct that is an argument stands for its own address.
  struct Value {
    std::vector<TermId> lanes;  // of an address, the offset in bytes
    int memory = -1;
    TermId lane(std::size_t index = 0) const;  // a scalar serves every lane
    bool operator==(const Value&) const = default;
  };

  // What an lvalue names: a variable, some of its lanes, or an address.
  struct Place {
    const clang::ValueDecl* variable = nullptr;
    llvm::SmallVector<std::uint32_t, 4> lanes;
    Value address;
  };

  struct Path {
    std::map<const clang::ValueDecl*, Value> variables;
    std::vector<TermId> conditions;
    bool ended = false;  // by return, break or continue
  };

  struct LoopParts {
    const clang::Expr* condition = nullptr;
    const clang::Stmt* body = nullptr;
    const clang::Expr* step = nullptr;
    bool testsLast = false;
  };

  // index_statements.cpp
  void walk(const clang::Stmt* statement);
  void declare(const clang::VarDecl& variable);
  void walkReturn(const clang::ReturnStmt& exit);
  void walkBranches(TermId condition, const std::function<void()>& yes, const std::function<void()>& no);
  void walkSwitch(const clang::SwitchStmt& choice);
  void walkLoop(const clang::Stmt& loop, const LoopParts& parts);
  void doubtChangesSince(const Path& skipping);
  std::vector<TermId> walkRound(const LoopParts& parts);
  void noteSearchLimit(const std::vector<TermId>& conditions, TermId counter);
  TermId valueInRound(TermId first, TermId before, TermId after, TermId round, TermId firstOfLoop);
  TermId roundsOf(TermId condition, TermId counter);
  std::vector<const clang::ValueDecl*> variablesChangedIn(const clang::Stmt& statement) const;
  void forget(const clang::ValueDecl* variable);
  void assume(TermId condition);
  TermId conditionsSince(const Path& path, std::size_t first);
  Value either(TermId condition, const Value& yes, const Value& no);

  // index_expressions.cpp
  Value valueOf(const clang::Expr* expression);
  Value compute(const clang::Expr* expression);
  Value valueOfCast(const clang::CastExpr& cast);
  Value valueOfUnary(const clang::UnaryOperator& operation);
  Value valueOfBinary(const clang::BinaryOperator& operation);
  Value valueOfLogic(const clang::BinaryOperator& operation);
  Value valueOfList(const clang::InitListExpr& list);
  Value valueOfBits(const clang::AsTypeExpr& bits);
  Value combine(clang::BinaryOperatorKind kind, const Value& left, const Value& right, clang::QualType type);
  TermId operate(clang::BinaryOperatorKind kind, TermId left, TermId right, clang::QualType type);
  Value converted(const Value& value, clang::QualType from, clang::QualType to);
  TermId truthOf(const clang::Expr* condition);
  Value unknownOf(clang::QualType type);
  Value advanced(const Value& pointer, TermId elements, double elementBytes);
  Place placeOf(const clang::Expr* expression);
  Place placeOfMember(const clang::MemberExpr& member);
  std::optional<Place> placeInConstantList(const clang::ArraySubscriptExpr& element) const;
  Value load(const Place& place, clang::QualType type);
  void store(const Place& place, clang::QualType type, const Value& value);
  void touch(const Value& address, std::size_t bytes, bool reads, bool writes);
  void lose(const Value& address);
  std::size_t sizeOfType(clang::QualType type) const;

  // index_calls.cpp
  Value valueOfCall(const clang::CallExpr& call);
  Value walkHelper(const clang::FunctionDecl& helper, const std::vector<Value>& arguments);
  std::optional<Value> valueOfQuery(llvm::StringRef name, const std::vector<Value>& arguments);
  TermId laneOfMath(llvm::StringRef name, const std::vector<Value>& arguments, std::size_t lane);
  void touchRun(const Value& start, TermId count, std::size_t elementBytes, bool writes);
  void touchImage(const Value& image, const Value& at, bool writes);
  bool touchThroughBuiltIn(const clang::CallExpr& call, llvm::StringRef name, const std::vector<Value>& arguments);

  const clang::FunctionDecl& function_;
  const clang::ASTContext& context_;
  const Kernel& kernel_;
  IndexTerms terms_;
  const TermId uncertainZero_ = terms_.newVariable(IndexOp::Data, 0);  // added to a term, it makes that depend on data
  IndexModel model_;
  IndexModel coordinates_;
  Path path_;
  std::vector<Path> continued_;  // those that have left the present round by `continue`
  std::vector<IndexLoop> loops_;
  std::map<const clang::ValueDecl*, int> localArrays_;
  std::map<std::tuple<int, TermId, const clang::Type*>, Value> loaded_;  // so that a test of p[i] bounds a later p[i]
  std::optional<Value> returned_;
  std::size_t conditionsAtCall_ = 0;
  int callDepth_ = 0;
  int stepsLeft_ = 100'000;  // loops are walked twice at each level, and helpers at each call
};

}  // namespace kiln
