#include "core/base/expression/formula.h"

#include "core/base/model/text.h"

namespace kiln {
namespace {

using expression::Operation;
using expression::Term;

double nextRandom(std::uint64_t& state) {
  state += 0x9E3779B97F4A7C15;  // SplitMix64
  std::uint64_t z = state;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return static_cast<double>((z ^ (z >> 31)) >> 40) / (1 << 24);  // 24 bits, so that a float stays below 1
}

}  // namespace

// A fill is evaluated for every element, so the tree becomes a list of steps, of which numbers and names take none.
struct Formula::Step {
  enum class Kind { Apply, Random, LookUp, Jump, JumpIfZero };
  Kind kind = Kind::Apply;
  Operation operation = Operation::Number;
  const expression::Function* function = nullptr;
  std::array<const double*, 3> operands{};
  double* result = nullptr;
  std::size_t skipped = 0;  // the steps that a jump passes over
  const List* list = nullptr;
};

Formula::Formula(const std::string& text, Lists lists) {
  const expression::Tree tree = expression::parse(text, {}, lists);
  // A choice jumps twice: after its condition to its second side, and after its first side to its end.
  std::map<std::size_t, Step::Kind> jumpsAfter;
  for (const Term& term : tree) {
    if (term.operation != Operation::Choice) continue;
    jumpsAfter[term.operands[0]] = Step::Kind::JumpIfZero;
    jumpsAfter[term.operands[1]] = Step::Kind::Jump;
  }

  values_.resize(tree.size());
  std::vector<const double*> valueOf(tree.size());
  std::vector<std::size_t> stepsThrough(tree.size());  // how many there are once a term, and its jump, are added
  for (std::size_t place = 0; place < tree.size(); ++place) {
    const Term& term = tree[place];
    const auto [first, second, third] = term.operands;
    values_[place] = term.number;
    valueOf[place] = term.operation == Operation::Name ? &variables_[term.name] : &values_[place];
    if (term.operation == Operation::Choice) {
      steps_[stepsThrough[first] - 1].skipped = stepsThrough[second] - stepsThrough[first];
      steps_[stepsThrough[second] - 1].skipped = stepsThrough[third] - stepsThrough[second];
    }
    if (term.operation == Operation::Random) {
      steps_.push_back({.kind = Step::Kind::Random, .result = &values_[place]});
    } else if (term.operation == Operation::Element) {
      steps_.push_back({.kind = Step::Kind::LookUp,
                        .operands = {valueOf[first]},
                        .result = &values_[place],
                        .list = &lists_[term.name]});
    } else if (term.operandCount() > 0) {
      steps_.push_back({.operation = term.operation,
                        .function = term.function,
                        .operands = {valueOf[first], valueOf[second], valueOf[third]},
                        .result = &values_[place]});
    }
    if (const auto jump = jumpsAfter.find(place); jump != jumpsAfter.end()) {
      steps_.push_back({.kind = jump->second, .operands = {valueOf[place]}});
    }
    stepsThrough[place] = steps_.size();
  }
  result_ = valueOf.back();
}

Formula::~Formula() = default;

void Formula::assign(const std::map<std::string, double>& values) {
  for (auto& [name, value] : variables_) {
    if (const auto found = values.find(name); found != values.end()) value = found->second;
  }
}

double Formula::evaluate() {
  const Step* const end = steps_.data() + steps_.size();
  for (const Step* step = steps_.data(); step != end; ++step) {
    const auto& [a, b, c] = step->operands;
    if (step->kind == Step::Kind::Apply) {
      *step->result = expression::apply(step->operation, step->function, *a, *b, *c);
    } else if (step->kind == Step::Kind::Random) {
      *step->result = nextRandom(random_);
    } else if (step->kind == Step::Kind::LookUp) {
      *step->result = (*step->list)(*a);
    } else if (step->kind == Step::Kind::Jump || *a == 0) {
      step += step->skipped;
    }
  }
  return *result_;
}

double evaluate(const std::string& text, const std::function<double(const std::string&)>& lookup) {
  if (const auto number = parseNumber(text)) return *number;
  Formula formula(text);
  for (auto& [name, value] : formula.variables()) value = lookup(name);
  return formula.evaluate();
}

}  // namespace kiln
