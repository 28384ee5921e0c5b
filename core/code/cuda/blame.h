// Tells which of Clang's findings matter to a kernel. The rest are about host code, or about other kernels.
#pragma once

#include <clang/AST/Decl.h>

#include <set>

#include "core/code/cuda/text.h"

namespace kiln::cuda {

class Blame {
public:
  Blame(const clang::ASTContext& context, const Text& text);

  // Those in the declaration, and in any broken one that it names. Clang lets the use of such a name pass in silence.
  std::vector<Finding> findingsAbout(const clang::Decl& declaration) const;
  std::vector<Finding> findingsBetween(std::size_t begin, std::size_t end) const;
  std::vector<Finding> findingsInDirectives() const;
  // After an error its tree has holes.
  bool isSound(const clang::FunctionDecl& function) const;

private:
  void gather(const clang::DeclContext& scope);
  void addFindings(std::size_t begin, std::size_t end, std::set<std::string>& followed,
                   std::vector<Finding>& findings) const;
  std::pair<std::size_t, std::size_t> linesOf(const clang::Decl& declaration) const;

  const clang::ASTContext& context_;
  const Text& text_;
  std::map<std::string, const clang::Decl*> broken_;
  std::set<std::string> soundNames_;
  mutable std::map<const clang::FunctionDecl*, bool> isSound_;
};

}  // namespace kiln::cuda
