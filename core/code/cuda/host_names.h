// Follows the names in host code back to what they were given, as far as that is plain from the tokens.
#pragma once

#include <array>
#include <optional>

#include "core/code/cuda/outline.h"

namespace kiln::cuda {

// The results are C++ that can stand at the top level of the file. They are constants only if Clang finds them to be.
class HostNames {
public:
  HostNames(const Text& text, const std::vector<FunctionOutline>& functions) : text_(text), functions_(functions) {}

  // An expression or a type, with each local name written out.
  std::string resolved(Tokens tokens, int depth = 0) const;
  // The three sides of a grid or a block.
  std::array<std::string, 3> sidesOf(Tokens size, int depth = 0) const;
  // The numbers between the braces of the array that `pointer` names; empty if it is no such array.
  std::string elementsOf(Tokens pointer) const;
  // The size in the cudaMalloc that set `pointer`; empty if there is none.
  std::string bytesAllocatedFor(Tokens pointer, int depth = 0) const;
  // The type that `variable` was declared with, less its stars.
  std::string baseTypeOf(Tokens variable) const;

  const FunctionOutline* functionAround(std::size_t token) const;

private:
  struct Declaration {
    std::size_t start = 0;  // of its statement, or of the parameter
    std::size_t name = 0;
    Tokens value;  // empty if there is none
    Tokens life;   // in which it may have been changed before its use
    bool isParameter = false;
  };

  std::optional<Declaration> declarationOf(std::size_t use) const;
  std::optional<Declaration> parameterNamed(std::size_t use, const FunctionOutline& function) const;
  std::optional<Declaration> declarationAt(std::size_t token) const;
  std::optional<std::size_t> firstUseOf(const FunctionOutline& function) const;
  std::optional<std::string> templateArgumentFor(std::size_t use, int depth) const;
  Tokens valueFrom(std::size_t first) const;
  std::optional<Tokens> valueOf(const Declaration& declaration, const std::string& member = "") const;
  bool alwaysPrecedes(std::size_t first, std::size_t last) const;
  std::string asConstantCode(std::size_t token) const;
  bool isDeclaredWith(const Declaration& declaration, const std::string& word) const;
  std::string resolvedName(std::size_t use, int depth) const;

  const Text& text_;
  const std::vector<FunctionOutline>& functions_;
};

}  // namespace kiln::cuda
