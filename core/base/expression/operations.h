// What each operator and function of an expression means.
#pragma once

#include <span>
#include <string_view>

namespace kiln::expression {

enum class Operation {
  Number,
  Name,
  Random,
  Element,  // name[a]
  Negate,
  Add,
  Subtract,
  Multiply,
  Divide,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,
  NotEqual,
  And,  // both sides are always evaluated, as they are for Or
  Or,
  Call,
  Choice,  // a ? b : c, of which only the chosen side is evaluated
};

// Its counterparts in host code stand beside its meaning, so that no function can run and fail to export.
// resources/export defines those that C or NumPy lacks.
struct Function {
  std::string_view name;
  std::string_view inC;
  std::string_view inPython;
  double (*ofOne)(double) = nullptr;  // one of these two is set
  double (*ofTwo)(double, double) = nullptr;
};

std::span<const Function> functions();
// Null if there is none.
const Function* functionNamed(std::string_view name);

// Any operation that has operands. It ignores those that it does not take.
inline double apply(Operation operation, const Function* function, const double& a, const double& b, const double& c) {
  switch (operation) {
    case Operation::Negate: return -a;
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::Divide: return a / b;
    case Operation::Less: return a < b;
    case Operation::LessOrEqual: return a <= b;
    case Operation::Greater: return a > b;
    case Operation::GreaterOrEqual: return a >= b;
    case Operation::Equal: return a == b;
    case Operation::NotEqual: return a != b;
    case Operation::And: return a != 0 && b != 0;
    case Operation::Or: return a != 0 || b != 0;
    case Operation::Call: return function->ofOne != nullptr ? function->ofOne(a) : function->ofTwo(a, b);
    case Operation::Choice: return a != 0 ? b : c;
    default: return a;
  }
}

}  // namespace kiln::expression
