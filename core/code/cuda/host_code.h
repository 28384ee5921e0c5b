// What the host code in a file says about its kernels: which instance of a template, the launch, and constants.
//
// Host code seldom parses without its libraries. So it is read by its tokens, and each expression that may be a
// constant is put to Clang as a question of its own, after the program.
#pragma once

#include <clang/AST/Decl.h>

#include <set>

#include "core/base/model/translation.h"
#include "core/code/cuda/host_names.h"

namespace kiln::cuda {

class HostCode {
public:
  // `wanted` may name instances, as in "scale<float, 4>".
  HostCode(const Text& text, const std::vector<FunctionOutline>& functions, const std::vector<std::string>& wanted);

  // To be parsed after the program.
  const std::string& questions() const { return questions_; }
  void readAnswers(const clang::ASTContext& context);

  // The one that `wanted` names, or with none the first that the host launches. Null if that is no constant.
  clang::FunctionDecl* instanceOf(const FunctionOutline& kernel, const std::string& wanted = "") const;
  // The one with float for each type.
  clang::FunctionDecl* plainInstanceOf(const FunctionOutline& kernel) const;
  HostLaunch launchOf(const FunctionOutline& outline, const clang::FunctionDecl& kernel) const;
  // The names that cudaMemcpyToSymbol copies to.
  std::set<std::string> symbols() const;
  // What cudaMemcpyToSymbol copies to it; empty if that is not known.
  std::vector<double> contentsOf(const std::string& symbol) const;
  // "filter=linear address=repeat", for the settings that all of the file's textures agree on.
  std::string samplerKeys() const;

private:
  using Question = std::size_t;
  struct Launch {
    std::optional<Question> instance;
    std::vector<Question> sizes;  // the grid, the block, and the shared bytes
    std::vector<Question> arguments;
    std::vector<Question> bytes;  // that are allocated for each
  };

  Question ask(const std::string& declaration, const FunctionOutline* near);
  Question askNumbers(const std::string& list, std::size_t token);
  Question askInstance(const std::string& instance, const FunctionOutline& kernel);
  void readKernel(const FunctionOutline& kernel, const std::vector<std::string>& wanted);
  void readLaunch(const FunctionOutline& kernel, std::size_t name, std::size_t open);
  std::string templateArgumentsOf(const FunctionOutline& kernel, std::size_t name,
                                  const std::vector<Tokens>& arguments) const;
  void readAnswersIn(const clang::DeclContext& scope);
  std::vector<double> numbersOf(Question question) const;
  clang::FunctionDecl* instanceAt(Question question) const;

  const Text& text_;
  HostNames names_;
  std::string questions_;
  std::vector<const clang::NamedDecl*> answers_;
  std::map<std::string, std::vector<Launch>> launches_;
  std::map<std::string, Question> instances_;  // by what was wanted, or by the kernel's name for its plain one
  std::map<std::string, Question> symbols_;
};

}  // namespace kiln::cuda
