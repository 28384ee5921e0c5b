// The functions of a CUDA program, found from its brackets alone, so that host code which does not parse has them too.
#pragma once

#include "core/code/cuda/text.h"

namespace kiln::cuda {

struct FunctionOutline {
  std::string name;
  std::size_t nameToken = 0;
  Tokens whole;
  std::vector<Tokens> templateParameters;
  std::vector<Tokens> parameters;
  std::vector<std::string> namespaces;  // around it; "" for one with no name
  bool isKernel = false;
  bool isTemplate = false;  // or a specialisation of one
};

// Those with a body, in order. Member functions are among them.
std::vector<FunctionOutline> outlineOf(const Text& text);

// That of a function's or a template's parameter; empty if it has none.
std::string nameDeclaredBy(Tokens parameter, const Text& text);
// What follows its "="; empty if nothing does.
Tokens defaultOf(Tokens parameter, const Text& text);

}  // namespace kiln::cuda
