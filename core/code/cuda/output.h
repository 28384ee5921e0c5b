// The top-level declarations of the OpenCL program. Each is written when something first needs it, so a kernel's
// translation holds only what that kernel uses.
#pragma once

#include <deque>
#include <functional>

#include "core/code/cuda/variants.h"

namespace kiln::cuda {

struct Line {
  int source = 0;  // the line of the CUDA text; 0 for Kiln's own
  std::string text;
};

struct Item {
  std::string name;
  std::vector<Line> lines;
  std::vector<Finding> findings;  // Clang's
  std::vector<Finding> remarks;   // Kiln's, which count only if Clang found no error
  std::vector<const Item*> needs;
  bool isSupport = false;  // these stand first, out of the way of the user's macros
  bool usesLanes = false;  // the local array through which threads exchange values
  bool isOpen = false;     // still being written
};

// The declaration that is being written, and the place in it.
struct Site {
  Item& item;
  std::size_t offset = kNowhere;

  void refuse(const std::string& what, const std::string& advice = "") const;
};

// "global ", or nothing for private memory.
std::string prefixOf(Space space);

class Output {
public:
  // `library` is the text of support.cl.
  Output(const clang::ASTContext& context, const Text& text, const Blame& blame, Variants& variants,
         std::string library);

  const clang::ASTContext& context;
  const Text& text;
  const Blame& blame;
  Variants& variants;

  Item& newItem(const std::string& name);
  // One that no other declaration and no variable has.
  std::string freshName(const std::string& wanted);
  void reserveName(const std::string& name) { taken_.insert(name); }
  int lineOf(clang::SourceLocation place) const { return text.lineAt(offsetOf(place, context)); }

  // types.cpp
  // `name` may be empty. Each of `levels` is for one pointer in `type`.
  std::string declare(clang::QualType type, const std::string& name, const Levels& levels, const Site& site);
  // The same for what lies in an array, a struct or a buffer, where a bool is a uchar.
  std::string declareStored(clang::QualType type, const std::string& name, const Levels& levels, const Site& site);
  std::string typeName(clang::QualType type, const Site& site) {
    return declare(type.getUnqualifiedType(), "", {}, site);
  }
  static std::string memberName(const clang::FieldDecl& field);
  // The member that holds that base class; empty for one with no data.
  static std::string baseName(const clang::CXXRecordDecl& derived, const clang::CXXRecordDecl& base);

  // constants.cpp
  // With `inBraces`, as a part of an initialiser.
  std::string literal(const clang::APValue& value, clang::QualType type, const Site& site, bool inBraces = false);
  std::string zeroOf(clang::QualType type, const Site& site, bool inBraces = false);
  // The name of a macro with that value.
  std::string define(const std::string& name, const std::string& value, const Site& site);
  std::string constantNamed(const clang::VarDecl& variable, const Site& site);

  // Brings in each paragraph of support.cl that `code` calls.
  void support(const std::string& code, const Site& site);
  // The text of the //@ comments about each of these, which stand between `from` and the end of `to`'s line.
  std::vector<std::string> annotationsOf(const std::vector<const clang::Decl*>& declarations, std::size_t from,
                                         std::size_t to) const;

private:
  struct Declarator {
    std::string text;
    Levels levels;
    Space space = Space::Private;  // of what has been declared so far
    bool isStored = false;
  };

  void reserveVariableNames(const clang::DeclContext& scope);
  std::string declare(clang::QualType type, Declarator declarator, const Site& site);
  std::string declarePointer(clang::QualType type, const Declarator& declarator, const Site& site);
  std::string plainTypeName(clang::QualType type, bool isStored, const Site& site);
  std::string recordName(const clang::CXXRecordDecl& record, const Site& site);
  void writeRecord(const clang::CXXRecordDecl& record, Item& item);
  void writeMembers(const clang::CXXRecordDecl& record, Item& item);
  std::string aggregateLiteral(const clang::APValue& value, clang::QualType type, const Site& site);

  std::string library_;
  std::deque<Item> items_;
  std::set<std::string> taken_;
  std::map<const clang::Decl*, Item*> itemsByDeclaration_;
  std::map<std::string, Item*> itemsByText_;
};

// `items` and all that they need, each after what it needs.
std::vector<const Item*> withTheirNeeds(const std::vector<const Item*>& items);

// "_float_4" for <float, 4>.
std::string suffixOf(llvm::ArrayRef<clang::TemplateArgument> arguments);

}  // namespace kiln::cuda
