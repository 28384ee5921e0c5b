// The one parser of users' arithmetic. Its tree is evaluated by Formula, and printed as host code by the export.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "core/base/expression/operations.h"

namespace kiln::expression {

constexpr std::size_t kMostCharacters = 20000;
constexpr int kMostNesting = 1000;

struct Term {
  Operation operation = Operation::Number;
  double number = 0;
  std::string name;
  const Function* function = nullptr;     // of a Call
  std::array<std::size_t, 3> operands{};  // places in the tree; `operandCount` says how many

  std::size_t operandCount() const;
};

// Each term comes after its operands, which are in order, and the last is the root. So a plain loop walks the tree, and
// a sum of thousands of terms needs no deep stack.
using Tree = std::vector<Term>;

// Whether `name[index]` may stand in it.
enum class Lists { Refused, Allowed };

// Whatever is constant is worked out, counting the names in `constants`. Shorthand is spelt out: `a << b` becomes
// `a * exp2(b)`, and `!a` becomes `a == 0`. Throws an Error that quotes `text` if it cannot be read.
Tree parse(const std::string& text, const std::map<std::string, double>& constants = {}, Lists lists = Lists::Refused);

}  // namespace kiln::expression
