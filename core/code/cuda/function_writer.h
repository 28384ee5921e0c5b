// Writes one variant of a function in OpenCL C, from Clang's tree. It knows each construct that it lets through, and
// refuses the rest.
#pragma once

#include "core/base/model/translation.h"
#include "core/code/cuda/code.h"
#include "core/code/cuda/host_code.h"
#include "core/code/cuda/output.h"
#include "core/code/cuda/steadiness.h"

namespace kiln::cuda {

// A function that has meeting points is written anew for each way in which the threads come to it.
struct Entry {
  Variant* variant = nullptr;
  bool allEnter = true;
  std::vector<bool> steady;  // its parameters
  auto operator<=>(const Entry&) const = default;
};

enum class Masking { AsNeeded, None };

// What the functions of one program share.
struct Workshop {
  Output& output;
  const HostCode& host;
  Masking masking;
  std::map<Entry, Item*> functions;
  std::map<std::string, std::string> spellings;  // as in Translation
};

class FunctionWriter {
public:
  FunctionWriter(Workshop& workshop, Entry entry, Item& item);

  void writeFunction();
  // Fills in what the kernel's text tells of its launch.
  void writeKernel(TranslatedKernel& kernel);

private:
  // Which threads are at work in a part of the function. See lockstep.cpp.
  struct Mask {
    enum class Kind { Function, Loop, Round, Branch };
    std::string name;
    Kind kind = Kind::Branch;
    const clang::Stmt* loop = nullptr;
    bool isFull = false;  // no thread has left it yet
  };

  struct KernelParameter {
    int line = 0;
    std::string text;
  };

  // heads.cpp
  const std::string& nameOf(const clang::ValueDecl& variable);
  std::string freshLocal(const std::string& wanted);
  std::string samplerOf(const clang::VarDecl& texture);
  std::string imageDeclaration(const clang::VarDecl& texture);
  std::string variableDeclaration(const clang::VarDecl& variable, bool mayBeAssigned);
  std::string handedDeclaration(const clang::VarDecl& variable);
  std::string resultDeclaration(const std::string& name);
  std::vector<std::string> parameterDeclarations();
  void writeMemberInitialisers(const clang::CXXConstructorDecl& constructor);
  void putHeadInFront(std::vector<Line> head);

  // kernel_head.cpp
  std::string impliedAnnotation(const clang::VarDecl& variable, TranslatedKernel& kernel);
  void addTexture(const clang::VarDecl& texture, const std::string& annotation,
                  std::vector<KernelParameter>& parameters, std::vector<KernelParameter>& samplers);
  void addOwnParameters(std::vector<KernelParameter>& parameters, std::vector<KernelParameter>& samplers);
  void addOuterVariables(TranslatedKernel& kernel, std::vector<KernelParameter>& parameters,
                         std::vector<KernelParameter>& samplers);
  void checkForTheHost(const clang::VarDecl& variable);
  void declareSharedMemory();

  // statements.cpp
  void line(const std::string& text);
  void open(const std::string& head);
  void close();
  void comeTo(const clang::Stmt* node);
  void writeCommentsBefore(std::size_t offset);
  void statement(const clang::Stmt* node);
  void statementsOf(const clang::Stmt* node);
  void controlled(const std::string& head, const clang::Stmt* body);
  void branch(const clang::IfStmt& branch);
  std::string startOfLoop(const clang::Stmt* start, bool& opensBlock);
  void loop(const clang::Stmt* node,
            const std::function<void(const std::string& head, const clang::Stmt* body)>& writeBody);
  void hint(const clang::AttributedStmt& hinted);
  void cases(const clang::SwitchStmt& cases);
  void labelled(const clang::Stmt* node);
  void jump(const clang::Stmt* node);
  Fragment returnedValue(const clang::Expr* value);
  void declaration(const clang::VarDecl& variable);
  std::vector<const clang::VarDecl*> ownVariablesOf(const clang::DeclStmt& declarations);
  void initialise(const Fragment& place, clang::QualType type, const clang::Expr* value);

  // lockstep.cpp
  bool meets(const clang::Stmt* node);
  std::string guard() const;
  std::string maskDeclaration(const std::string& name);
  bool isMasked(const clang::Stmt* target) const;
  bool hasJumpOut(const clang::Stmt* node, bool masked, std::vector<const clang::Stmt*> inner = {}) const;
  bool updatesSteadyVariable(const clang::Stmt* node, std::set<const clang::VarDecl*>& own) const;
  bool isForAllThreads(const clang::Stmt* node);
  void writeBody();
  void sequence(const std::vector<const clang::Stmt*>& statements);
  void guarded(const std::vector<const clang::Stmt*>& statements);
  void together(const clang::Stmt* node);
  void declarationTogether(const clang::VarDecl& variable);
  void branchTogether(const clang::IfStmt& branch);
  void loopTogether(const clang::Stmt* node);
  void votedLoop(const clang::Stmt* node, const clang::Stmt* body, const clang::Expr* step);
  void effectTogether(const clang::Stmt* node);
  void maskedJump(const clang::Stmt* node, const clang::Stmt* target);
  std::string maskedCondition(const clang::Expr* condition, const std::string& mask);

  // hoisting.cpp
  bool isHarmless(const clang::Stmt* node);
  bool isHarmlessPlace(const clang::Expr* place);
  void storeInStep(const clang::Expr* store);
  void keep(const clang::Expr* value);
  void makeHarmless(const clang::Expr* value);
  void hoist(const clang::Expr* node);
  void hoistOperands(const clang::Expr* condition, const clang::Expr* ifTrue, const clang::Expr* ifFalse);
  void hoistCall(const clang::Expr* node, const Call& call);
  void hoistIfNeeded(const clang::Expr* node);
  bool meetsOnlyPlainly(const clang::Stmt* node);

  // expressions.cpp
  Fragment code(const clang::Expr* node);
  Fragment codeOfBare(const clang::Expr* node);
  Fragment codeOfRareNode(const clang::Expr* node);
  Fragment condition(const clang::Expr* node);
  Fragment address(const clang::Expr* place);
  Fragment addressOfMember(const clang::MemberExpr& part);
  Fragment temporaryWith(const clang::Expr* value);
  Fragment writable(const clang::Expr* place);
  Fragment self();
  Fragment variable(const clang::VarDecl& variable);
  Fragment named(const clang::ValueDecl& declared, const clang::Expr& name);
  Fragment member(const clang::MemberExpr& member);
  Fragment unary(const clang::UnaryOperator& unary);
  Fragment changedBool(const clang::BinaryOperator& change);
  Fragment binary(const clang::BinaryOperator& binary);
  std::optional<Fragment> constant(const clang::Expr* node);
  Fragment refused(const clang::Expr* node, const std::string& what);

  // conversions.cpp
  Fragment conversion(const clang::CastExpr& cast);
  Fragment castTo(clang::QualType type, const clang::Expr* value);
  Fragment pointerCast(const clang::CastExpr& cast);
  Fragment asBase(const clang::CastExpr& cast);
  Fragment exactly(const clang::Expr* value);
  Fragment constructed(const clang::CXXConstructExpr& made);
  Fragment aggregate(const clang::Expr* list, bool inBraces);
  Fragment initializerList(const clang::CXXStdInitializerListExpr& list);
  std::string initialValue(const clang::Expr* value, bool isLent);

  // calls.cpp
  Fragment call(const clang::Expr* node, const Call& call);
  Fragment patternCall(const clang::Expr* node, const Call& call, std::string pattern);
  std::string filled(const std::string& pattern, const Call& call);
  Fragment printfCall(const Call& call);
  Fragment userCall(const Call& call, Variant& callee);
  const Item& functionFor(const Call& call, Variant& callee);
  std::vector<std::string> argumentsFor(const Call& call, Variant& callee);
  std::string lanesAndMask();

  Site site() const { return {item_, offset_}; }
  Site siteOf(const clang::Stmt* node) const;

  Workshop& workshop_;
  Output& output_;
  Variants& variants_;
  const clang::ASTContext& context_;
  Entry entry_;
  Variant& variant_;
  const clang::FunctionDecl& function_;
  Item& item_;
  Steadiness steadiness_;

  std::map<const clang::ValueDecl*, std::string> names_;
  std::map<const clang::VarDecl*, std::string> samplers_;
  std::set<std::string> added_;  // names that no variable of the user's may have
  std::set<std::string> words_;  // of the function's text

  std::size_t offset_ = kNowhere;  // of the statement being written
  std::size_t commentsEnd_ = 0;    // those before this offset have been written
  int depth_ = 1;
  std::vector<const clang::Stmt*> targets_;  // the loops and switches around it

  std::vector<std::string> temporaries_;  // their declarations
  std::string copyIndex_;                 // of the loop that copies an array

  std::vector<Mask> masks_;
  std::string activeName_;                       // of the function's own mask
  std::string result_;                           // holds what a thread has returned while others go on
  std::string exit_;                             // the label after the guarded statements, once one jumps to it
  std::set<const clang::Stmt*> lastJumps_;       // of those statements; they need no goto
  std::map<const clang::Expr*, Fragment> done_;  // parts of an expression that were worked out ahead of it
  std::map<const clang::Stmt*, bool> meets_;
};

}  // namespace kiln::cuda
