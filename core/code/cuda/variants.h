// Works out which memory each pointer points into, and what each function needs. CUDA's pointers are generic and OpenCL
// 1.2's are not, so a function has a variant for each mix of memories that it is called with.
#pragma once

#include <map>
#include <set>

#include "core/code/cuda/blame.h"
#include "core/code/cuda/references.h"

namespace kiln::cuda {

enum class Space { Unknown, Private, Global, Local, Constant, Mixed };

// The memory that a pointer points into, then that of the pointer which it points to, and so on.
using Levels = std::vector<Space>;

// OpenCL 1.2 has no variables that the host can set, and `local` ones only at the top of a kernel. So from Setting on,
// a variable is handed from the kernel to each function that needs it.
enum class Home {
  Private,
  Constant,  // outside any function or static, with a value
  Host,
  Setting,  // __constant__ with no value
  Device,
  Texture,
  Shared,
  DynamicShared,
};

struct TextureUse {
  std::string image;  // "read_only image2d_t"
  clang::QualType texel;
  bool hasSampler = false;
  bool seemsNormalised = false;
  bool isUsedInTwoWays = false;
};

struct Variant {
  // What tells it from the function's other variants.
  struct Key {
    const clang::FunctionDecl* function = nullptr;
    Levels self;
    std::vector<Levels> parameters;
    std::vector<const clang::FunctionDecl*> functions;  // for the parameters that are functions
    auto operator<=>(const Key&) const = default;
  };
  Key key;
  std::map<const clang::ValueDecl*, Levels> pointers;  // and lent references
  Levels result;

  // Of the function and everything that it calls.
  std::vector<const clang::VarDecl*> handed;
  std::map<const clang::VarDecl*, TextureUse> textures;
  bool synchronizes = false;
  bool usesWarps = false;
  int axes = 1;  // of the thread's index, as far as the user's own code reads it

  std::set<std::string> builtIns;  // the OpenCL names that it calls
  int round = 0;
  bool isOpen = false;

  const clang::FunctionDecl& function() const { return *key.function; }
};

class Variants {
public:
  Variants(const clang::ASTContext& context, const Blame& blame, std::set<std::string> setByTheHost);

  // Finds every variant that the kernel needs.
  Variant& ofKernel(const clang::FunctionDecl& kernel);
  // Null for a call of one of Kiln's patterns, or of what has no sound body.
  Variant* calledBy(const Call& call, Variant& caller);
  const clang::FunctionDecl* calleeOf(const Call& call, const Variant& caller) const;

  Home homeOf(const clang::VarDecl& variable) const;
  bool isHanded(const clang::VarDecl& variable) const { return homeOf(variable) >= Home::Setting; }
  Levels ofValue(const clang::Expr* pointer, Variant& in);
  // The memory that it lies in, and then the levels of the pointer that it holds.
  Levels ofPlace(const clang::Expr* place, Variant& in);
  Levels ofField(const clang::FieldDecl& field) { return fields_[&field]; }
  // The member of a lambda's object that stands for `variable`, or for `this` if that is null.
  static const clang::FieldDecl* captureOf(const clang::ValueDecl* variable, const Variant& in);

  // Whether all threads of a block must come to this node together: a barrier, a warp's function, or a store that
  // counts on a warp moving in step.
  bool isMeetingPoint(const clang::Stmt* node, Variant& in);
  bool isVolatileSharedStore(const clang::Stmt* node, Variant& in);

private:
  Variant& variantFor(const Variant::Key& key);
  Levels ofVariable(const clang::VarDecl& variable, Variant& in);
  Levels ofMember(Space home, const clang::FieldDecl& field);
  Levels ofCall(const Call& call, bool asPlace, Variant& in);
  Levels ofInitialiser(const clang::Expr* value, bool isLent, Variant& in);
  void learn(Levels& known, const Levels& found);
  void learnOfStore(const clang::Expr* place, const clang::Expr* value, Variant& in);
  void learnOfMembers(const clang::Stmt* node, Variant& in);
  void flowThroughBody(Variant& variant);
  void flow(const clang::Stmt* node, Variant& in);
  void noteName(const clang::Stmt* node, Variant& in);
  void noteCall(const Call& call, Variant& in);
  void notePattern(const Call& call, const std::string& pattern, Variant& in);

  const clang::ASTContext& context_;
  const Blame& blame_;
  std::set<std::string> setByTheHost_;
  std::set<const clang::VarDecl*> written_;  // outside any function, by device code
  std::map<Variant::Key, Variant> variants_;
  std::map<const clang::FieldDecl*, Levels> fields_;
  int round_ = 0;
  bool hasLearnt_ = false;
};

}  // namespace kiln::cuda
