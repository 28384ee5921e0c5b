#include "core/plan/binding/expressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/base/expression/formula.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/plan/binding/counters.h"
#include "core/plan/binding/numbers.h"
#include "core/plan/binding/ranges.h"
#include "core/plan/binding/sizes.h"
#include "core/plan/binding/values.h"

namespace kiln::binding {
namespace {

constexpr int kDeepestDefine = 200;
constexpr int kDeepestName = 1000;
constexpr std::size_t kLongestLiveText = 16 << 10;

// Counts one level of recursion while it lives, so that a long chain is refused before the stack runs out.
class Nesting {
public:
  Nesting(int& depth, int deepest, const char* what) : depth_(depth) {
    if (depth_ == deepest) throw Error(fmt::format("{} refer to each other more than {} deep.", what, deepest));
    ++depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

private:
  int& depth_;
};

// "src.width" as "src" and "width".
std::pair<std::string, std::string> splitAtLastDot(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos) return {name, ""};
  return {name.substr(0, dot), name.substr(dot + 1)};
}

// A scalar argument, or a lane of a vector: "offset.x".
const Number* argumentNamed(Binder& binder, PassState& pass, const std::string& name) {
  Slot* slot = pass.find(name);
  std::size_t lane = 0;
  if (const auto [vector, letter] = splitAtLastDot(name); slot == nullptr && letter.size() == 1) {
    slot = pass.find(vector);
    lane = std::string_view("xyzw").find(letter);
  }
  if (slot == nullptr || slot->kind != ArgumentKind::Value) return nullptr;
  const Nesting nesting(binder.nameDepth, kDeepestName, "Values and sizes");
  const std::vector<Number>& numbers = numbersOf(binder, pass, *slot);
  return lane < numbers.size() ? &numbers[lane] : nullptr;
}

// "width", "local_x", "src.count".
std::optional<std::size_t> sizeNamed(Binder& binder, PassState& pass, const std::string& name) {
  const Nesting nesting(binder.nameDepth, kDeepestName, "Values and sizes");
  if (name == "width") return pictureSize(binder).width;
  if (name == "height") return pictureSize(binder).height;
  if (name == "local_x" || name == "local_y" || name == "local_z") {
    pass.localAskedFor = true;
    const Range& local = localOf(binder, pass);
    const std::size_t axis = name.back() - 'x';
    return axis < local.size() ? local[axis] : 1;
  }
  const auto [owner, measure] = splitAtLastDot(name);
  const Slot* slot = pass.find(owner);
  ResourceState* state = slot != nullptr && slot->memory != nullptr ? slot->memory : binder.findResource(owner);
  if (state == nullptr) return std::nullopt;
  if (measure == "width") return extentOf(binder, *state).width;
  if (measure == "height") return extentOf(binder, *state).height;
  if (measure == "depth") return extentOf(binder, *state).depth;
  if (measure == "count") return extentOf(binder, *state).count();
  return std::nullopt;
}

// A constant has the value that the kernel sees. Any other define, such as one that names an argument, is read as an
// expression of Kiln's.
std::optional<double> defineNamed(Binder& binder, PassState& pass, const std::string& name) {
  const Analysis& analysis = pass.unit->analysis;
  if (const auto constant = analysis.macroValues.find(name); constant != analysis.macroValues.end())
    return constant->second;
  const auto macro = analysis.macros.find(name);
  if (macro == analysis.macros.end()) return std::nullopt;
  const std::string& text = macro->second;
  return binder.defines[{pass.unit, name}].get("The define " + name, [&] {
    const Nesting nesting(binder.defineDepth, kDeepestDefine, "Defines");
    const double value = evaluateIn(binder, pass, {text});
    if (text.find_first_of("/%^") != std::string::npos) {
      binder.problems.add({Severity::Warning,
                           {},
                           fmt::format("The define {} is no constant, so Kiln computes it as {}, in doubles and with ^ "
                                       "as a power. The kernel may get another value.",
                                       name, formatNumber(value))});
    }
    return value;
  });
}

std::optional<double> valueInPass(Binder& binder, PassState& pass, const std::string& name) {
  const Number* number = argumentNamed(binder, pass, name);
  if (number == nullptr) return defineNamed(binder, pass, name);
  if (!number->live.empty()) throw Error("'" + name + "' changes from frame to frame, so it cannot be used here.");
  return number->value;
}

std::vector<std::string> namesInExpressions(const Binder& binder) {
  std::set<std::string> names{"width", "height", "local_x", "local_y"};
  for (const PassState& pass : binder.passes) {
    for (const Slot& slot : pass.slots) names.insert(slot.memory != nullptr ? slot.name + ".count" : slot.name);
    for (const std::string& group : pass.groups) names.insert(counterOf(group));
    for (const auto& [macro, text] : pass.unit->analysis.macros) names.insert(macro);
  }
  return {names.begin(), names.end()};
}

// The pass's own arguments and defines come before those of the others.
double lookUp(Binder& binder, PassState& pass, const std::string& name) {
  if (const auto size = sizeNamed(binder, pass, name)) return static_cast<double>(*size);
  if (const auto own = valueInPass(binder, pass, name)) return *own;
  for (PassState& other : binder.passes) {
    if (const auto value = valueInPass(binder, other, name)) return *value;
  }
  // Last, since kernels have arguments of that name which are no size.
  if (name == "depth") return static_cast<double>(pictureSize(binder).depth);
  const std::string hint = binder.problems.suggest(name, [&] { return namesInExpressions(binder); });
  throw Error(fmt::format("The name '{}' is not known in this expression.{}", name, hint));
}

// A field of the user's own struct may be called "iteration" too.
bool isGroupsCounter(const PassState& pass, const std::string& name) {
  const auto hasIt = [&](const std::string& group) { return counterOf(group) == name; };
  return pass.find(name) == nullptr && std::ranges::any_of(pass.groups, hasIt);
}

// The user's own struct may be called "sound", and have a field of that name.
bool isOfTheSound(const Binder& binder, const std::string& name) {
  const auto hasIt = [&](const PassState& pass) { return pass.find(name) != nullptr; };
  return std::ranges::count(kSoundNames, name) > 0 && std::ranges::none_of(binder.passes, hasIt);
}

bool isNameCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

// `text` with each name of `expressions` replaced by its expression.
std::string substituted(std::string_view text, const std::map<std::string, std::string>& expressions) {
  std::string result;
  while (!text.empty()) {
    const auto nameLength = std::ranges::find_if_not(text, isNameCharacter) - text.begin();
    const std::string token(text.substr(0, std::max<std::size_t>(nameLength, 1)));
    const auto found = expressions.find(token);
    result += found == expressions.end() ? token : "(" + found->second + ")";
    text.remove_prefix(token.size());
    // A chain of values that each use the one before twice doubles at every link.
    if (result.size() > kLongestLiveText) {
      throw Error(
          fmt::format("With the changing values that it uses written out, this expression is past the limit of {}.",
                      formatBytes(kLongestLiveText)));
    }
  }
  return result;
}

}  // namespace

double evaluateIn(Binder& binder, PassState& pass, const SettingText& said) {
  const auto valueOf = [&](const std::string& name) { return lookUp(binder, pass, name); };
  return located(said.where, [&] { return evaluate(said.text, valueOf); });
}

double firstValueIn(Binder& binder, PassState& pass, const SettingText& said) {
  const std::optional<LiveFormula> counted = countedFormulaOf(binder, pass, said);
  return counted ? firstValueOf(*counted) : evaluateIn(binder, pass, said);
}

bool changesBetweenLaunches(Binder& binder, PassState& pass, const SettingText& said) {
  if (parseNumber(said.text)) return false;
  const auto isTheUsersOwn = [&](const std::string& name) {
    return std::ranges::any_of(binder.passes, [&](PassState& other) {
      const Number* number = argumentNamed(binder, other, name);
      return (number != nullptr && number->live.empty()) || other.unit->analysis.macros.contains(name);
    });
  };
  return located(said.where, [&] {
    Formula formula(said.text);
    return std::ranges::any_of(formula.variables(), [&](const auto& variable) {
      const std::string& name = variable.first;
      if (name == kCounter) return !isTheUsersOwn(name);
      const Number* number = name == "width" || name == "height" ? nullptr : argumentNamed(binder, pass, name);
      return isGroupsCounter(pass, name) || (number != nullptr && !number->live.empty());
    });
  });
}

std::size_t sizeIn(Binder& binder, PassState& pass, const SettingText& said, const std::string& what) {
  return asSize(evaluateIn(binder, pass, said), said, what);
}

std::size_t asSize(double value, const SettingText& said, const std::string& what) {
  // "height / 100" may come to nothing at a small size, but a plain 0 is a mistake.
  const bool writtenAsNothing = parseNumber(said.text) && value <= 0;
  if (std::isnan(value) || value > limits::kWorkItems || writtenAsNothing) {
    throw Error(
        fmt::format("{} cannot be {}: it must lie between 1 and {}.", what, formatNumber(value), limits::kWorkItems),
        said.where);
  }
  return static_cast<std::size_t>(std::max(1.0, roundedDown(value)));
}

Constants constantsOf(Binder& binder, PassState& pass, const SettingText& said, const std::set<std::string>& free,
                      expression::Lists lists) {
  return located(said.where, [&] {
    Formula formula(said.text, lists);
    Constants constants;
    for (const auto& [name, unused] : formula.variables()) {
      if (!free.contains(name)) constants[name] = lookUp(binder, pass, name);
    }
    return constants;
  });
}

Number numberOf(Binder& binder, PassState& pass, const std::string& text) {
  if (const auto plain = parseNumber(text)) return {*plain, text};
  Formula formula(text);
  Constants constants;
  std::map<std::string, std::string> liveArguments;
  bool usesLiveName = false;
  for (const auto& [name, unused] : formula.variables()) {
    if (std::ranges::count(kLiveNames, name) > 0 || isGroupsCounter(pass, name) || isOfTheSound(binder, name)) {
      usesLiveName = true;
      continue;
    }
    const bool isPictureSide = name == "width" || name == "height";
    const Number* other = isPictureSide ? nullptr : argumentNamed(binder, pass, name);
    if (other != nullptr && !other->live.empty()) {
      liveArguments[name] = other->live;
      constants.insert(other->constants.begin(), other->constants.end());
    } else {
      constants[name] = lookUp(binder, pass, name);
    }
  }
  if (!usesLiveName && liveArguments.empty()) {
    formula.assign(constants);
    return {formula.evaluate(), text};
  }
  const std::string live = substituted(text, liveArguments);
  // Written out, it may be too deep for the evaluator. That is better found now than at the first frame.
  const Formula checked(live);
  return {.live = live, .constants = constants};
}

}  // namespace kiln::binding
