#include "core/code/cuda/output.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <fmt/core.h>

#include "core/base/model/cuda_names.h"
#include "core/base/model/text.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

void addWithNeeds(const Item* item, std::set<const Item*>& seen, std::vector<const Item*>& ordered) {
  if (!seen.insert(item).second) return;
  for (const Item* need : item->needs) addWithNeeds(need, seen, ordered);
  ordered.push_back(item);
}

std::string withoutSpaceSuffix(const std::string& word, std::string& space) {
  for (const char* suffix : {"global", "local", "private"}) {
    if (!word.ends_with(std::string("_") + suffix)) continue;
    space = suffix;
    return word.substr(0, word.size() - space.size()) + "SPACE";
  }
  return word;
}

}  // namespace

void Site::refuse(const std::string& what, const std::string& advice) const {
  item.remarks.push_back({offset, {Severity::Error, {}, refusalOf(what, advice)}});
}

std::string prefixOf(Space space) {
  if (space == Space::Private) return "";
  if (space == Space::Constant) return "constant ";
  return space == Space::Local ? "local " : "global ";
}

Output::Output(const clang::ASTContext& context, const Text& text, const Blame& blame, Variants& variants,
               std::string library)
    : context(context), text(text), blame(blame), variants(variants), library_(std::move(library)) {
  // The functions' own additions.
  taken_ = {"self", "result", "active", "first", "base", "unused"};
  reserveVariableNames(*context.getTranslationUnitDecl());
}

// Namespaces and classes are flattened, and constants become macros, so names that never met in CUDA would meet here.
void Output::reserveVariableNames(const clang::DeclContext& scope) {
  for (const clang::Decl* declaration : scope.decls()) {
    if (const auto* pattern = dyn_cast<clang::TemplateDecl>(declaration);
        pattern != nullptr && pattern->getTemplatedDecl() != nullptr)
      declaration = pattern->getTemplatedDecl();
    const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
    if (function != nullptr && function->getBody() == nullptr) continue;
    for (const clang::ParmVarDecl* parameter :
         function != nullptr ? function->parameters() : llvm::ArrayRef<clang::ParmVarDecl*>())
      taken_.insert(parameter->getNameAsString());
    if (const auto* inner = dyn_cast<clang::DeclContext>(declaration)) reserveVariableNames(*inner);
    const auto* variable = dyn_cast<clang::VarDecl>(declaration);
    const bool staysAVariable =
        variable != nullptr &&
        (variable->hasLocalStorage() || (!variable->getType().isConstQualified() && !variable->hasInit()));
    if (staysAVariable || isa<clang::FieldDecl>(declaration))
      taken_.insert(llvm::cast<clang::NamedDecl>(declaration)->getNameAsString());
  }
}

Item& Output::newItem(const std::string& name) { return items_.emplace_back(Item{name}); }

std::string Output::freshName(const std::string& wanted) {
  std::string stem = identifierOf(wanted);
  if (isReserved(stem)) stem = isReserved(stem + "_") ? "my_" + stem : stem + "_";
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

// A function is defined in the first paragraph that names it.
void Output::support(const std::string& code, const Site& site) {
  for (const std::string& word : wordsIn(code)) {
    std::string space;
    if (!word.starts_with("kiln_")) continue;
    std::size_t at = library_.find(" " + withoutSpaceSuffix(word, space) + "(");
    // Some are written out for each memory.
    if (at == std::string::npos) at = library_.find(" " + word + "(");
    if (word == kMaskType) at = library_.find(" " + word + ";");
    if (at == std::string::npos || word == site.item.name) continue;
    Item*& item = itemsByText_[word];
    if (item == nullptr) {
      item = &newItem(word);
      item->isSupport = true;
      const llvm::StringRef all = library_;
      const std::string paragraph = withWords(
          all.slice(all.take_front(at).rfind("\n\n") + 2, all.find("\n\n", at)).rtrim(), [&](const std::string& part) {
            return part.ends_with("SPACE") ? part.substr(0, part.size() - 5) + space : part;
          });
      for (const llvm::StringRef line : llvm::split(paragraph, '\n')) item->lines.push_back({0, line.str()});
      support(paragraph, {*item});
    }
    site.item.needs.push_back(item);
  }
}

// One describes the declaration that it follows on its line. One that starts a line describes the next.
std::vector<std::string> Output::annotationsOf(const std::vector<const clang::Decl*>& declarations, std::size_t from,
                                               std::size_t to) const {
  std::vector<std::string> found(declarations.size());
  if (declarations.empty() || to == kNowhere) return found;
  for (const Comment& comment : text.comments) {
    if (comment.begin < from || text.lineAt(comment.begin) > text.lineAt(to) ||
        text.characters[comment.begin + 2] != '@')
      continue;
    const auto begun = static_cast<std::size_t>(llvm::count_if(
        declarations, [&](const clang::Decl* one) { return offsetOf(one->getBeginLoc(), context) < comment.begin; }));
    const llvm::StringRef all = text.characters;
    const bool standsInFront =
        all.take_front(comment.begin).rtrim(" \t").ends_with(",") &&
        isWordCharacter(text.characters[std::min(all.find_first_not_of(" \t", comment.end), all.size())]);
    const bool describesNext =
        begun == 0 || ((text.startsItsLine(comment.begin) || standsInFront) && begun < declarations.size());
    llvm::StringRef words = all.slice(comment.begin + 3, comment.end);
    if (all[comment.begin + 1] == '*') words = words.drop_back(2);
    found[describesNext ? begun : begun - 1] += " /*@ " + words.trim().str() + " */";
  }
  return found;
}

std::vector<const Item*> withTheirNeeds(const std::vector<const Item*>& items) {
  std::set<const Item*> seen;
  std::vector<const Item*> ordered;
  for (const Item* item : items) addWithNeeds(item, seen, ordered);
  std::ranges::stable_partition(ordered, &Item::isSupport);
  return ordered;
}

std::string suffixOf(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  std::string suffix;
  for (const clang::TemplateArgument& argument : arguments) {
    if (argument.getKind() == clang::TemplateArgument::Integral)
      suffix += "_" + llvm::toString(argument.getAsIntegral(), 10);
    if (argument.getKind() == clang::TemplateArgument::Pack) suffix += suffixOf(argument.pack_elements());
    if (argument.getKind() != clang::TemplateArgument::Type) continue;
    const clang::TagDecl* tag = argument.getAsType()->getAsTagDecl();
    suffix += "_" + (tag != nullptr ? tag->getNameAsString() : argument.getAsType().getAsString());
  }
  return suffix;
}

}  // namespace kiln::cuda
