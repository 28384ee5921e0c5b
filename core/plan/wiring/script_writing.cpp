#include "core/plan/wiring/script_writing.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/expression/formula.h"
#include "core/base/model/error.h"
#include "core/base/model/text.h"
#include "core/plan/wiring/unused_name.h"

namespace kiln {
namespace {

using expression::Operation;
// The Lua variable that stands for each counter.
using Counters = std::map<std::string, std::string>;

std::string luaString(const std::string& text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    const bool isPlain = static_cast<unsigned char>(byte) >= ' ' && byte != '"' && byte != '\\';
    quoted += isPlain ? std::string(1, byte) : fmt::format("\\{:03}", static_cast<int>(byte));
  }
  return quoted + '"';
}

std::string variableFor(const Counters& counters, const std::string& counter) {
  return counters.contains(counter) ? counters.at(counter) : "0";
}

// With {0}, {1} and {2} for the operands.
std::string luaPatternOf(const expression::Term& term) {
  static const std::map<Operation, std::string> kOperators{{Operation::Negate, "(-({0}))"},
                                                           {Operation::Add, "({0} + {1})"},
                                                           {Operation::Subtract, "({0} - {1})"},
                                                           {Operation::Multiply, "({0} * {1})"},
                                                           {Operation::Divide, "({0} / {1})"},
                                                           {Operation::Less, "({0} < {1} and 1 or 0)"},
                                                           {Operation::LessOrEqual, "({0} <= {1} and 1 or 0)"},
                                                           {Operation::Greater, "({0} > {1} and 1 or 0)"},
                                                           {Operation::GreaterOrEqual, "({0} >= {1} and 1 or 0)"},
                                                           {Operation::Equal, "({0} == {1} and 1 or 0)"},
                                                           {Operation::NotEqual, "({0} ~= {1} and 1 or 0)"},
                                                           {Operation::And, "({0} ~= 0 and {1} ~= 0 and 1 or 0)"},
                                                           {Operation::Or, "(({0} ~= 0 or {1} ~= 0) and 1 or 0)"},
                                                           {Operation::Choice, "({0} ~= 0 and {1} or {2})"}};
  static const std::map<std::string_view, std::string> kFunctions{
      {"abs", "math.abs({0})"},      {"ceil", "math.ceil({0})"},   {"floor", "math.floor({0})"},
      {"sqrt", "math.sqrt({0})"},    {"exp2", "(2 ^ {0})"},        {"log2", "math.log({0}, 2)"},
      {"pow", "(({0}) ^ {1})"},      {"mod", "({0} % {1})"},       {"fmod", "math.fmod({0}, {1})"},
      {"min", "math.min({0}, {1})"}, {"max", "math.max({0}, {1})"}};
  if (kOperators.contains(term.operation)) return kOperators.at(term.operation);
  const std::string_view name = term.function != nullptr ? term.function->name : "random";
  if (kFunctions.contains(name)) return kFunctions.at(name);
  throw Error(fmt::format("A repeat uses {}(), which Kiln cannot write in Lua. Write that loop yourself.", name));
}

std::string luaOf(const LiveFormula& formula, const Counters& counters) {
  std::vector<std::string> codes;
  for (const expression::Term& term : expression::parse(formula.expression, formula.constants)) {
    std::array<std::string, 3> operands;
    for (std::size_t i = 0; i < term.operandCount(); ++i) operands.at(i) = codes[term.operands.at(i)];
    if (term.operation == Operation::Number) {
      codes.push_back(formatNumber(term.number));
    } else if (term.operation == Operation::Name) {
      codes.push_back(variableFor(counters, term.name));
    } else {
      codes.push_back(fmt::format(fmt::runtime(luaPatternOf(term)), operands[0], operands[1], operands[2]));
    }
  }
  return codes.back();
}

std::set<std::string> countersUsedBy(const Launch& launch) {
  std::set<std::string> counters;
  const auto add = [&](const auto& live) {
    Formula formula(live.expression);
    for (const auto& [name, unused] : formula.variables()) {
      if (isCounter(name) && !live.constants.contains(name)) counters.insert(name);
    }
  };
  for (const BoundArgument& argument : launch.arguments) {
    if (const auto* value = std::get_if<ValueArgument>(&argument)) std::ranges::for_each(value->live, add);
  }
  for (const auto* range : {&launch.live.global, &launch.live.local, &launch.live.offset})
    std::ranges::for_each(*range, add);
  return counters;
}

class ScriptWriter {
public:
  ScriptWriter(Preset& preset, const Plan& plan) : preset_(preset), plan_(plan) {
    // A bypassed pass that has nothing to copy has no launch.
    std::set<std::string> taken = labelsOf(preset);
    std::set<std::string> seen;
    forEachPass(preset.passes, [&](Pass& pass) {
      const std::size_t next = launched_.size();
      if (!pass.passes.empty()) return groups_.push_back(&pass);
      if (next < plan.launches.size() && plan.launches[next].name == pass.label()) launched_.push_back(&pass);
      if (!seen.insert(pass.label()).second) pass.name = *taken.insert(unusedName(pass.label(), taken)).first;
    });
  }

  std::string write() {
    const auto firstOfEveryFrame = std::ranges::find(plan_.steps, 0U, &Step::onceFingerprint);
    std::string start;
    std::string frame;
    for (auto step = plan_.steps.begin(); step != plan_.steps.end(); ++step) {
      if (step < firstOfEveryFrame) {
        start += loopCode(*step, {}, 1);
      } else {
        frame += stepCode(*step, {}, 1);
      }
    }
    std::string script =
        "-- This script decides what runs. The passes keep their arguments and ranges, which `run` may change.\n\n";
    if (flags_ > 0) script += "local done = {}\n\n";
    if (!start.empty()) script += "function on_start()\n" + start + "end\n\n";
    return script + "function on_frame(now)\n" + frame + "end\n";
  }

private:
  static std::string line(int depth, const std::string& text) {
    return std::string(std::size_t{2} * depth, ' ') + text + '\n';
  }

  std::string runCode(int index, const Counters& counters) const {
    std::vector<std::string> given;
    for (const std::string& counter : countersUsedBy(plan_.launches[index])) {
      const std::string key = counter == kCounter ? counter : "[" + luaString(counter) + "]";
      given.push_back(key + " = " + variableFor(counters, counter));
    }
    const std::string arguments = given.empty() ? "" : ", { " + joined(given, ", ") + " }";
    return "run(" + luaString(launched_.at(index)->label()) + arguments + ")";
  }

  // A repeat that is the name of a shared value stays a control.
  std::string lastRoundOf(const Step& step, const Pass& said, const Counters& counters) const {
    if (step.liveRepeat) return "math.floor(" + luaOf(*step.liveRepeat, counters) + ") - 1";
    if (!preset_.args.contains(said.repeat)) return std::to_string(step.repeat - 1);
    return fmt::format("control({}, {{ value = {}, min = 0, max = {} }}) - 1", luaString(said.repeat), step.repeat,
                       std::max(2 * step.repeat, 8));
  }

  std::string loopCode(const Step& step, Counters counters, int depth) {
    const Pass& said = step.launch >= 0 ? *launched_.at(step.launch) : *groups_.at(groupsWritten_++);
    const bool loops = step.repeat != 1 || step.liveRepeat || preset_.args.contains(said.repeat);
    std::string code;
    if (loops) {
      const std::string variable = depth <= 3 ? std::string(1, "ijk"[depth - 1]) : fmt::format("i{}", depth);
      code = line(depth, fmt::format("for {} = 0, {} do", variable, lastRoundOf(step, said, counters)));
      counters[std::string(kCounter)] = variable;
      if (!step.group.empty()) counters[counterOf(step.group)] = variable;
    }
    const int inner = loops ? depth + 1 : depth;
    if (step.launch >= 0) code += line(inner, runCode(step.launch, counters));
    for (const Step& member : step.steps) code += stepCode(member, counters, inner);
    return loops ? code + line(depth, "end") : code;
  }

  // A pass that runs once, but after one of every frame, cannot move to on_start.
  std::string stepCode(const Step& step, const Counters& counters, int depth) {
    if (step.onceFingerprint == 0) return loopCode(step, counters, depth);
    for (const Resource& resource : plan_.resources) {
      if (resource.keep) assign(preset_.resources, resource.name + ".keep", {"true"});
    }
    const int flag = ++flags_;
    return line(depth, fmt::format("if not done[{}] then", flag)) +
           line(depth + 1, fmt::format("done[{}] = true", flag)) + loopCode(step, counters, depth + 1) +
           line(depth, "end");
  }

  Preset& preset_;
  const Plan& plan_;
  std::vector<const Pass*> launched_;  // for each of the plan's launches
  std::vector<const Pass*> groups_;    // in order
  std::size_t groupsWritten_ = 0;
  int flags_ = 0;
};

}  // namespace

std::string scriptOfPipeline(Preset& preset, const Plan& plan) { return ScriptWriter(preset, plan).write(); }

}  // namespace kiln
