// The arithmetic that users write for sizes, values and fills: "width / 2", "sin(time)", "random() < 0.3".
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/expression/expression.h"

namespace kiln {

class Formula {
public:
  using Lists = expression::Lists;
  using List = std::function<double(double index)>;

  // Throws an Error that quotes `text` if it cannot be read.
  explicit Formula(const std::string& text, Lists lists = Lists::Refused);
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;
  ~Formula();

  // The names that it uses, each with the value that `evaluate` will read.
  std::map<std::string, double>& variables() { return variables_; }
  // The names that it indexes. Each must be given its function before `evaluate`.
  std::map<std::string, List>& lists() { return lists_; }
  // Gives each of its names that `values` has that value.
  void assign(const std::map<std::string, double>& values);
  // `random()` gives the same numbers for the same seed.
  void seed(std::uint64_t seed) { random_ = seed; }
  double evaluate();

private:
  struct Step;

  std::map<std::string, double> variables_;
  std::map<std::string, List> lists_;
  std::uint64_t random_ = 1;
  std::vector<double> values_;  // one for each term of the tree
  std::vector<Step> steps_;     // they point into `variables_` and `values_`
  const double* result_ = nullptr;
};

// The value of `text`, asking `lookup` for each name in it.
double evaluate(const std::string& text, const std::function<double(const std::string&)>& lookup);

}  // namespace kiln
