#include "core/base/expression/expression.h"

#include <algorithm>
#include <charconv>
#include <numbers>
#include <optional>

#include "core/base/model/error.h"
#include "core/base/model/text.h"

namespace kiln::expression {
namespace {

// How tightly an operator binds. Shifts are as loose as comparisons.
enum class Binding { Or, And, Comparison, Sum, Product, Sign };

struct Operator {
  std::string_view symbol;
  Binding binding;
  Operation operation;  // Call, for those that `Parser::combine` spells out
};

// A symbol comes before the shorter ones that it starts with.
constexpr Operator kOperators[] = {
    {"||", Binding::Or, Operation::Or},
    {"&&", Binding::And, Operation::And},
    {"or ", Binding::Or, Operation::Or},
    {"and ", Binding::And, Operation::And},
    {"<<", Binding::Comparison, Operation::Call},
    {">>", Binding::Comparison, Operation::Call},
    {"<=", Binding::Comparison, Operation::LessOrEqual},
    {">=", Binding::Comparison, Operation::GreaterOrEqual},
    {"==", Binding::Comparison, Operation::Equal},
    {"!=", Binding::Comparison, Operation::NotEqual},
    {"<", Binding::Comparison, Operation::Less},
    {">", Binding::Comparison, Operation::Greater},
    {"+", Binding::Sum, Operation::Add},
    {"-", Binding::Sum, Operation::Subtract},
    {"*", Binding::Product, Operation::Multiply},
    {"/", Binding::Product, Operation::Divide},
    {"%", Binding::Product, Operation::Call},
};

constexpr std::string_view kNameBytes = "0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view kNoBreakSpace = "\u00A0";

std::optional<double> builtInConstant(std::string_view name) {
  if (name == "pi" || name == "M_PI" || name == "M_PI_F" || name == "_pi") return std::numbers::pi;
  if (name == "_e") return std::numbers::e;
  if (name == "true") return 1;
  if (name == "false") return 0;
  return std::nullopt;
}

// Each step appends terms to the tree, and gives the place of their root, which is the last of them.
class Parser {
public:
  Parser(const std::string& text, const std::map<std::string, double>& constants, Lists lists)
      : text_(text), rest_(text), constants_(constants), lists_(lists) {}

  Tree run() {
    if (text_.size() > kMostCharacters) {
      fail("it is longer than the limit of " + std::to_string(kMostCharacters) + " characters.");
    }
    choice();
    if (accept(",")) fail("it is a list. The decimal mark is a point, as in 0.5.");
    if (!rest_.empty()) failFor("an operator");
    return std::move(tree_);
  }

private:
  using Place = std::size_t;

  [[noreturn]] void fail(const std::string& cause) const {
    constexpr std::size_t kMostQuoted = 200;
    const std::string quoted = text_.size() > kMostQuoted ? text_.substr(0, kMostQuoted) + "…" : text_;
    throw Error("Cannot read '" + quoted + "' as a number or an expression: " + cause);
  }

  [[noreturn]] void failFor(const std::string& wanted) const {
    constexpr std::size_t kMostQuoted = 20;
    if (rest_.empty()) fail(wanted + " is missing at the end.");
    if (rest_.starts_with('=')) fail("a comparison is written '=='.");
    fail(wanted + " should stand before '" + std::string(rest_.substr(0, kMostQuoted)) + "'.");
  }

  void skipSpaces() {
    while (!rest_.empty()) {
      if (static_cast<unsigned char>(rest_.front()) <= ' ') {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with(kNoBreakSpace)) {
        rest_.remove_prefix(kNoBreakSpace.size());
      } else {
        return;
      }
    }
  }

  bool accept(std::string_view symbol) {
    skipSpaces();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) failFor("'" + std::string(symbol) + "'");
  }

  // Every recursion of the grammar passes through here, which bounds the stack.
  Place nested(Place (Parser::*step)()) {
    ++depth_;
    if (depth_ > kMostNesting) fail("it is nested deeper than the limit of " + std::to_string(kMostNesting) + ".");
    const Place place = (this->*step)();
    --depth_;
    return place;
  }

  Place add(Term term) {
    tree_.push_back(std::move(term));
    return tree_.size() - 1;
  }

  Place number(double value) { return add({.number = value}); }

  Place operate(Operation operation, const std::array<Place, 3>& operands, const Function* function = nullptr) {
    const Term term{.operation = operation, .function = function, .operands = operands};
    std::array<double, 3> values{};
    for (std::size_t i = 0; i < term.operandCount(); ++i) {
      const Term& operand = tree_[operands[i]];
      if (operand.operation != Operation::Number) return add(term);
      values[i] = operand.number;
    }
    tree_.resize(operands[0]);
    return number(apply(operation, function, values[0], values[1], values[2]));
  }

  Place call(std::string_view name, Place first, Place second = 0) {
    return operate(Operation::Call, {first, second}, functionNamed(name));
  }

  Place choice() {
    const Place condition = binary(Binding::Or);
    if (!accept("?")) return condition;
    const Place yes = nested(&Parser::choice);
    expect(":");
    const Place no = nested(&Parser::choice);
    return operate(Operation::Choice, {condition, yes, no});
  }

  // A run of operators that bind at least as tightly as `loosest`.
  Place binary(Binding loosest) {
    Place left = sign();
    for (;;) {
      skipSpaces();
      const auto isNext = [&](const Operator& candidate) { return rest_.starts_with(candidate.symbol); };
      const Operator* next = std::ranges::find_if(kOperators, isNext);
      if (next == std::end(kOperators) || next->binding < loosest) return left;
      rest_.remove_prefix(next->symbol.size());
      const auto tighter = static_cast<Binding>(static_cast<int>(next->binding) + 1);
      left = combine(left, *next, binary(tighter));
    }
  }

  Place combine(Place left, const Operator& by, Place right) {
    if (by.symbol == "%") return call("mod", left, right);
    if (by.symbol == "<<") return operate(Operation::Multiply, {left, call("exp2", right)});
    if (by.symbol == ">>") return call("floor", operate(Operation::Divide, {left, call("exp2", right)}));
    return operate(by.operation, {left, right});
  }

  Place sign() {
    if (accept("+")) return nested(&Parser::sign);
    if (accept("-")) return operate(Operation::Negate, {nested(&Parser::sign)});
    if (accept("!")) return operate(Operation::Equal, {nested(&Parser::sign), number(0)});
    const Place base = atom();
    return accept("^") ? power(base, nested(&Parser::sign)) : base;
  }

  // A small power of a name is a product, which is many times quicker than pow().
  Place power(Place base, Place exponent) {
    const double times = tree_[exponent].operation == Operation::Number ? tree_[exponent].number : 0;
    const bool small = times == 2 || times == 3 || times == 4;
    if (!small || tree_[base].operation != Operation::Name) return call("pow", base, exponent);
    tree_.pop_back();
    Place product = base;
    for (int factors = 1; factors < times; ++factors)
      product = operate(Operation::Multiply, {product, add(tree_[base])});
    return product;
  }

  Place atom() {
    if (accept("(")) {
      const Place inner = nested(&Parser::choice);
      expect(")");
      return inner;
    }
    const std::string word(rest_.substr(0, rest_.find_first_not_of(kNameBytes)));
    if (word.empty()) failFor("a number or a name");
    if (word.find_first_of("0123456789.") == 0) return literal();
    rest_.remove_prefix(word.size());
    if (accept("(")) {
      const Place result = callOf(word);
      if (!accept(")")) failFor("the ')' of " + word);
      return result;
    }
    if (lists_ == Lists::Allowed && accept("[")) {
      const Place index = nested(&Parser::choice);
      expect("]");
      return add({.operation = Operation::Element, .name = word, .operands = {index}});
    }
    if (const auto value = builtInConstant(word)) return number(*value);
    if (const auto known = constants_.find(word); known != constants_.end()) return number(known->second);
    return add({.operation = Operation::Name, .name = word});
  }

  // Numbers as C writes them, since defines are used in formulas: 0.5f, 16u, 0xFF.
  Place literal() {
    const bool hex = rest_.starts_with("0x") || rest_.starts_with("0X");
    const auto format = hex ? std::chars_format::hex : std::chars_format::general;
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data() + (hex ? 2 : 0), rest_.data() + rest_.size(), value, format);
    if (error == std::errc::result_out_of_range) fail("a number in it is too large or too small.");
    if (error != std::errc()) failFor("a number or a name");
    rest_.remove_prefix(end - rest_.data());
    rest_.remove_prefix(std::min(rest_.find_first_not_of("fFuUlL"), rest_.size()));
    return number(value);
  }

  Place argument() { return nested(&Parser::choice); }

  Place nextArgument(const std::string& name) {
    if (!accept(",")) failFor("another argument of " + name);
    return argument();
  }

  // Reads the arguments, up to the closing bracket.
  Place callOf(const std::string& name) {
    if (name == "random") return add({.operation = Operation::Random});
    if (name == "sum" || name == "avg" || name == "min" || name == "max") return callOfMany(name);
    if (name == "rint") return call("floor", operate(Operation::Add, {argument(), number(0.5)}));
    if (name == "clamp") {
      const Place value = argument();
      const Place raised = call("max", value, nextArgument(name));
      return call("min", raised, nextArgument(name));
    }
    const Function* function = functionNamed(name);
    if (function == nullptr) refuseFunction(name);
    const Place first = argument();
    return call(name, first, function->ofTwo != nullptr ? nextArgument(name) : 0);
  }

  Place callOfMany(const std::string& name) {
    const bool adds = name == "sum" || name == "avg";
    Place result = argument();
    double count = 1;
    while (accept(",")) {
      const Place next = argument();
      result = adds ? operate(Operation::Add, {result, next}) : call(name, result, next);
      ++count;
    }
    return name == "avg" ? operate(Operation::Divide, {result, number(count)}) : result;
  }

  [[noreturn]] void refuseFunction(const std::string& name) const {
    std::vector<std::string> known{"avg", "clamp", "random", "rint", "sum"};
    for (const Function& function : functions()) known.emplace_back(function.name);
    fail("there is no function '" + name + "'." + suggestion(name, known));
  }

  const std::string& text_;
  std::string_view rest_;
  const std::map<std::string, double>& constants_;
  Lists lists_;
  Tree tree_;
  int depth_ = 0;
};

}  // namespace

std::size_t Term::operandCount() const {
  switch (operation) {
    case Operation::Number:
    case Operation::Name:
    case Operation::Random: return 0;
    case Operation::Element:
    case Operation::Negate: return 1;
    case Operation::Call: return function->ofOne != nullptr ? 1 : 2;
    case Operation::Choice: return 3;
    default: return 2;
  }
}

Tree parse(const std::string& text, const std::map<std::string, double>& constants, Lists lists) {
  return Parser(text, constants, lists).run();
}

}  // namespace kiln::expression
