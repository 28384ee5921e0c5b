#include "core/tools/export/formula_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/base/model/error.h"
#include "core/tools/export/spelling.h"

namespace kiln::host {
namespace {

using expression::Operation;
using expression::Term;

// Python reads 200 brackets within each other, and Clang 256.
constexpr int kMostBrackets = 190;
// Python's compiler recurses along a sum, too.
constexpr int kMostOperations = 1000;

// How tightly an operator binds. The first two give a truth, which is no double in either language.
enum class Level { Logic, Comparison, Sum, Product, Sign, Atom };

struct Printed {
  std::string text;
  Level level = Level::Atom;
  bool random = false;  // whether it draws a number
};

struct Infix {
  const char* symbol;
  Level level;
};

const std::map<Operation, Infix> kInfixes{{Operation::Add, {"+", Level::Sum}},
                                          {Operation::Subtract, {"-", Level::Sum}},
                                          {Operation::Multiply, {"*", Level::Product}},
                                          {Operation::Divide, {"/", Level::Product}},
                                          {Operation::Less, {"<", Level::Comparison}},
                                          {Operation::LessOrEqual, {"<=", Level::Comparison}},
                                          {Operation::Greater, {">", Level::Comparison}},
                                          {Operation::GreaterOrEqual, {">=", Level::Comparison}},
                                          {Operation::Equal, {"==", Level::Comparison}},
                                          {Operation::NotEqual, {"!=", Level::Comparison}}};

// In Python, every result is kept an np.float64, since Python's own floats refuse to divide by zero.
class FormulaPrinter {
public:
  FormulaPrinter(HostLanguage language, const std::string& randomCall, const NameCodes& names)
      : language_(language), randomCall_(randomCall), names_(names) {}

  std::string print(const expression::Tree& tree) const {
    std::vector<Printed> printed;
    for (const Term& term : tree) {
      std::vector<Printed> operands(term.operandCount());
      for (std::size_t i = 0; i < operands.size(); ++i) operands[i] = std::move(printed[term.operands.at(i)]);
      printed.push_back(printTerm(term, operands));
      printed.back().random |= std::ranges::any_of(operands, &Printed::random);
    }
    return asNumber(printed.back()).text;
  }

private:
  bool python() const { return language_ == HostLanguage::Python; }

  static std::string bracketedBelow(Level level, const Printed& operand) {
    return operand.level < level ? "(" + operand.text + ")" : operand.text;
  }

  Printed asNumber(const Printed& operand) const {
    if (operand.level > Level::Comparison) return operand;
    return {(python() ? "np.float64(" : "(double)(") + operand.text + ")"};
  }

  static Printed asTruth(const Printed& operand) {
    if (operand.level <= Level::Comparison) return operand;
    return {operand.text + " != 0", Level::Comparison};
  }

  Printed printTerm(const Term& term, const std::vector<Printed>& operands) const {
    switch (term.operation) {
      case Operation::Number: return printNumber(term.number);
      case Operation::Name: return {names_.contains(term.name) ? names_.at(term.name) : "now." + term.name};
      case Operation::Random: return {.text = randomCall_, .random = true};
      case Operation::Negate: return {"-" + bracketedBelow(Level::Atom, asNumber(operands[0])), Level::Sign};
      case Operation::And:
      case Operation::Or: return printLogic(term.operation == Operation::And, operands[0], operands[1]);
      case Operation::Call: return printCall(*term.function, operands);
      case Operation::Choice: return printChoice(operands[0], operands[1], operands[2]);
      default: return printInfix(kInfixes.at(term.operation), operands[0], operands[1]);
    }
  }

  Printed printNumber(double value) const {
    const std::string text = literalOf(value, language_);
    return {text, text.starts_with('-') ? Level::Sign : Level::Atom};
  }

  Printed printInfix(const Infix& infix, const Printed& left, const Printed& right) const {
    const auto tighter = static_cast<Level>(static_cast<int>(infix.level) + 1);
    return {fmt::format("{} {} {}", bracketedBelow(infix.level, asNumber(left)), infix.symbol,
                        bracketedBelow(tighter, asNumber(right))),
            infix.level};
  }

  Printed printLogic(bool both, const Printed& left, const Printed& right) const {
    // Kiln always evaluates the right side, which shows when that draws a number.
    if (right.random) {
      return {fmt::format("({}) {} ({})", asTruth(left).text, both ? "&" : "|", asTruth(right).text), Level::Logic};
    }
    const char* inPython = both ? "and" : "or";
    const char* inC = both ? "&&" : "||";
    return {fmt::format("{} {} {}", bracketedBelow(Level::Comparison, asTruth(left)), python() ? inPython : inC,
                        bracketedBelow(Level::Comparison, asTruth(right))),
            Level::Logic};
  }

  Printed printCall(const expression::Function& function, const std::vector<Printed>& operands) const {
    std::string arguments = asNumber(operands[0]).text;
    if (operands.size() > 1) arguments += ", " + asNumber(operands[1]).text;
    return {fmt::format("{}({})", python() ? function.inPython : function.inC, arguments)};
  }

  Printed printChoice(const Printed& condition, const Printed& yes, const Printed& no) const {
    const std::string test = asTruth(condition).text;
    if (python()) return {fmt::format("np.float64({} if {} else {})", asNumber(yes).text, test, asNumber(no).text)};
    return {fmt::format("({} ? {} : {})", test, asNumber(yes).text, asNumber(no).text)};
  }

  HostLanguage language_;
  const std::string& randomCall_;
  const NameCodes& names_;
};

int bracketDepthOf(const std::string& code) {
  int depth = 0;
  int deepest = 0;
  for (const char byte : code) {
    if (byte == '(') ++depth;
    if (byte == ')') --depth;
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

}  // namespace

std::string formulaCode(const expression::Tree& tree, HostLanguage language, const std::string& randomCall,
                        const NameCodes& names) {
  std::string code = FormulaPrinter(language, randomCall, names).print(tree);
  const auto operations = std::ranges::count_if(tree, [](const Term& term) { return term.operandCount() > 0; });
  const bool tooLong = language == HostLanguage::Python && operations > kMostOperations;
  if (tooLong || bracketDepthOf(code) > kMostBrackets) {
    throw Error(
        fmt::format("An expression is too large to export. The limit is {} brackets deep, and in Python {} operations.",
                    kMostBrackets, kMostOperations));
  }
  return code;
}

}  // namespace kiln::host
