#include "core/code/cuda/blame.h"

#include <clang/AST/ASTContext.h>

#include "core/code/cuda/tree.h"

namespace kiln::cuda {
namespace {

// Each note shares the fate of the finding before it.
template <class Test>
std::vector<Finding> findingsWhere(const Text& text, const Test& counts) {
  std::vector<Finding> kept;
  bool isKept = false;
  for (const Finding& finding : text.findings) {
    if (finding.diagnostic.severity != Severity::Note) isKept = counts(finding.offset);
    if (isKept) kept.push_back(finding);
  }
  return kept;
}

bool hasHoles(const clang::Stmt* node) {
  const auto* expression = dyn_cast<clang::Expr>(node);
  return expression != nullptr ? expression->containsErrors() : llvm::any_of(partsOf(node), hasHoles);
}

// After an error in its initialiser, Clang keeps the declaration.
bool isConstantWithNoValue(const clang::Decl& declaration) {
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  if (variable == nullptr || !variable->getType().isConstQualified() || variable->hasExternalStorage()) return false;
  return !variable->hasInit() || variable->getInit()->containsErrors();
}

void addLocalNames(const clang::DeclContext& scope, std::set<std::string>& names) {
  for (const clang::Decl* declaration : scope.decls()) {
    const auto* named = dyn_cast<clang::NamedDecl>(declaration);
    if (named != nullptr && !named->isInvalidDecl()) names.insert(named->getNameAsString());
  }
}

}  // namespace

Blame::Blame(const clang::ASTContext& context, const Text& text) : context_(context), text_(text) {
  gather(*context.getTranslationUnitDecl());
  for (const std::string& name : soundNames_) broken_.erase(name);
}

void Blame::gather(const clang::DeclContext& scope) {
  for (const clang::Decl* declaration : scope.decls()) {
    if (const auto* pattern = dyn_cast<clang::TemplateDecl>(declaration);
        pattern != nullptr && pattern->getTemplatedDecl() != nullptr)
      declaration = pattern->getTemplatedDecl();
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::TagDecl>(declaration))
      gather(*llvm::cast<clang::DeclContext>(declaration));
    const auto* named = dyn_cast<clang::NamedDecl>(declaration);
    if (named == nullptr || named->isImplicit() || named->getIdentifier() == nullptr) continue;
    if (!named->isInvalidDecl() && !isConstantWithNoValue(*named)) {
      soundNames_.insert(named->getNameAsString());
    } else if (offsetOf(named->getLocation(), context_) < text_.characters.size()) {
      broken_.emplace(named->getNameAsString(), named);
    }
  }
}

std::pair<std::size_t, std::size_t> Blame::linesOf(const clang::Decl& declaration) const {
  const std::size_t begin = offsetOf(declaration.getBeginLoc(), context_);
  const std::size_t end =
      offsetOf(context_.getSourceManager().getExpansionRange(declaration.getEndLoc()).getEnd(), context_);
  if (begin >= text_.characters.size()) return {0, 0};
  const std::size_t last = end == kNowhere ? begin : std::max(begin, end);
  const bool isWhole = !declaration.isInvalidDecl() && isa<clang::FunctionDecl>(declaration);
  return {begin,
          isWhole ? last + 1 : std::min(text_.characters.find_first_of(";\n", last), text_.characters.size()) + 1};
}

std::vector<Finding> Blame::findingsBetween(std::size_t begin, std::size_t end) const {
  return findingsWhere(text_, [&](std::size_t offset) { return offset >= begin && offset < end; });
}

std::vector<Finding> Blame::findingsInDirectives() const {
  return findingsWhere(text_, [&](std::size_t offset) {
    const std::size_t first = text_.characters.find_first_not_of(" \t", text_.startOfLineAt(offset));
    return first != std::string::npos && text_.characters[first] == '#' &&
           text_.characters.compare(first, 7, "#define") != 0;
  });
}

void Blame::addFindings(std::size_t begin, std::size_t end, std::set<std::string>& followed,
                        std::vector<Finding>& findings) const {
  llvm::append_range(findings, findingsBetween(begin, end));
  for (auto token = std::ranges::lower_bound(text_.tokens, begin, {}, &Token::offset);
       token != text_.tokens.end() && token->offset < end; ++token) {
    if (!broken_.contains(token->text) || !followed.insert(token->text).second) continue;
    const auto [from, to] = linesOf(*broken_.at(token->text));
    addFindings(from, to, followed, findings);
  }
}

std::vector<Finding> Blame::findingsAbout(const clang::Decl& declaration) const {
  std::vector<Finding> findings;
  std::set<std::string> followed;
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (function->isImplicit()) return {};
    addLocalNames(*function, followed);
    for (const clang::ParmVarDecl* parameter : function->parameters()) followed.insert(parameter->getNameAsString());
  }
  const auto [begin, end] = linesOf(declaration);
  addFindings(begin, end, followed, findings);
  return findings;
}

bool Blame::isSound(const clang::FunctionDecl& function) const {
  const auto [known, isNew] = isSound_.try_emplace(&function);
  if (isNew) {
    known->second = !function.isInvalidDecl() && function.getBody() != nullptr && !hasHoles(function.getBody()) &&
                    llvm::none_of(findingsAbout(function), std::mem_fn(&Finding::isError));
  }
  return known->second;
}

}  // namespace kiln::cuda
