// Finds what is steady in a function: the same for every thread of a block. Control that is steady can hold a barrier
// as it stands. It errs towards "not steady", and takes nothing in memory for steady.
#pragma once

#include <map>
#include <set>

#include "core/code/cuda/variants.h"

namespace kiln::cuda {

class Steadiness {
public:
  // `parameters` says which of them are. Without `allEnter`, some threads only pass through the function.
  Steadiness(const clang::FunctionDecl& function, const std::vector<bool>& parameters, bool allEnter,
             const Variants& variants);

  // Then it also has no effect, and any thread can work it out.
  bool isSteady(const clang::Stmt* expression) const;
  bool isSteady(const clang::VarDecl& variable) const;
  // Whether it does nothing but give steady variables steady values.
  bool isSteadyUpdate(const clang::Stmt* statement) const;
  // Whether some threads may leave a loop or one of its rounds before the others. Null stands for the function.
  bool isRagged(const clang::Stmt* loop) const { return ragged_.contains(loop); }

private:
  struct Control {
    const clang::Stmt* statement;
    bool isSteady;
  };

  bool isSteadyCall(const Call& call) const;
  bool isSteadyFrom(std::size_t depth) const;
  void scan(const clang::Stmt* node);
  void scanControl(const clang::Stmt* node, const clang::Expr* condition);
  void scanJump(const clang::Stmt* jump);
  void scanEffect(const clang::Expr* effect);
  void scanUses(const clang::Stmt* node, bool isRead);

  const Variants& variants_;
  const clang::FunctionDecl& function_;
  std::set<const clang::VarDecl*> unsteady_;
  std::set<const clang::Stmt*> ragged_;
  std::vector<Control> controls_;                        // around the statement being scanned
  std::map<const clang::VarDecl*, std::size_t> depths_;  // how many were around its declaration
  int nesting_ = 0;
};

bool isLoop(const clang::Stmt* node);
bool declaresInItsCondition(const clang::Stmt* loop);
// The loop or the switch among `around` that a break or a continue leaves. Null for a return.
const clang::Stmt* targetOf(const clang::Stmt* jump, const std::vector<const clang::Stmt*>& around);
// Of an if, a switch or a loop. Null for anything else, and for a loop with none.
const clang::Expr* conditionOf(const clang::Stmt* node);

}  // namespace kiln::cuda
