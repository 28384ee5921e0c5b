// Chooses the instance of each kernel, translates each by itself, and decides whose errors stop the program.
#pragma once

#include "core/base/model/translation.h"
#include "core/code/cuda/function_writer.h"

namespace clang {
class Sema;
}

namespace kiln::cuda {

struct TranslatedText {
  std::vector<Line> lines;
  std::vector<Finding> findings;
  std::map<std::string, std::string> spellings;
  std::map<std::string, TranslatedKernel> kernels;
};

class Kernels {
public:
  // `text` has been preprocessed.
  Kernels(const Text& text, const WantedKernels& wanted);

  const std::string& questions() const { return host_.questions(); }
  void instantiate(clang::Sema& sema);
  TranslatedText translate(clang::Sema& sema, const std::string& library, Masking masking);

private:
  struct Chosen {
    const FunctionOutline* outline = nullptr;
    std::string name;  // as -k takes it
    const clang::FunctionDecl* function = nullptr;
    std::vector<Finding> findings;
    const Item* item = nullptr;
    TranslatedKernel facts;
  };

  void chooseInstances(const FunctionOutline& outline, clang::Decl* declaration, clang::Sema& sema);
  void write(Chosen& kernel, Workshop& workshop) const;
  void settleWhoseErrorsCount(TranslatedText& result);
  bool isWanted(const Chosen& kernel) const;
  std::size_t offsetOfName(const FunctionOutline& outline) const { return text_.tokens[outline.nameToken].offset; }

  const Text& text_;
  const WantedKernels& wanted_;
  std::vector<FunctionOutline> functions_;
  HostCode host_;
  std::vector<Chosen> chosen_;
};

}  // namespace kiln::cuda
