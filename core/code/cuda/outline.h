// The functions of a CUDA program, found from its brackets alone, so that host code which does not parse has them too.
#pragma once

#include "core/code/cuda/host_text.h"

namespace kiln::cuda {

struct FunctionOutline {
  std::string name;
  std::size_t nameToken = 0;
  TokenSpan whole;
  std::vector<TokenSpan> templateParameters;
  std::vector<TokenSpan> parameters;
  std::vector<std::string> namespaces;  // around it; "" for one with no name
  bool isKernel = false;
};

// Those with a body, in order. Member functions are among them.
std::vector<FunctionOutline> outlineOf(const HostText& text);

// That of a function's or a template's parameter; empty if it has none.
std::string nameDeclaredBy(TokenSpan parameter, const HostText& text);
// What follows its "="; empty if nothing does.
TokenSpan defaultOf(TokenSpan parameter, const HostText& text);

}  // namespace kiln::cuda
