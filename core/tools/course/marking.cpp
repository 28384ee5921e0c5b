#include "core/tools/course/marking.h"

#include <fmt/core.h>

#include <array>

#include "core/tools/measure/expectation.h"
#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

// One wrong value says more to a learner than any figure over all of them.
std::string describeMistake(const Agreement& agreement, const ArrayShape& shape) {
  if (!agreement.firstWrong) return describe(agreement);
  const WrongValue& wrong = *agreement.firstWrong;
  std::string place = fmt::format("{}[{}]", agreement.output, wrong.element);
  if (shape.picture) {
    const bool isColor = agreement.numbers > agreement.count && wrong.component < 4;
    const char* part = isColor ? std::array{"red", "green", "blue", "alpha"}.at(wrong.component) : "value";
    place = fmt::format("the {} of pixel ({}, {})", part, wrong.element % shape.extent.width,
                        wrong.element / shape.extent.width);
  }
  return fmt::format("{} of {} {} are wrong. The first is {}, which is {:.4g} and should be {:.4g}",
                     agreement.differing, agreement.count, shape.picture ? "pixels" : "elements", place, wrong.found,
                     wrong.expected);
}

Grade gradeOfRun(const Plan& plan, Engine& engine, const Deadline& deadline) {
  engine.start(plan, deadline);
  Worker& worker = engine.worker(deadline);
  for (const Diagnostic& said : worker.run({}, deadline).diagnostics) {
    if (said.code == DiagnosticCode::WrotePastEnd) return {false, said.message};
  }
  std::vector<OutputValues> outputs;
  outputs.reserve(plan.outputs.size());
  for (const Output& output : plan.outputs) {
    outputs.push_back({output.resource, worker.read(output.resource, deadline).array, output.tolerance,
                       expectedOf(plan, output, engine.inputs(), deadline)});
  }
  const std::vector<Agreement> agreements = testOutputs(outputs, std::nullopt, 0);
  if (agreements.empty()) return {false, "The output that the exercise looks at is gone. Keep the arguments' names."};
  for (const Agreement& agreement : agreements) {
    if (!agreement.matches)
      return {false,
              "On the exercise's own input, " + describeMistake(agreement, plan.find(agreement.output)->shape) + "."};
  }
  return {true};
}

}  // namespace

Grade markExercise(const Exercise& exercise, Preset preset, const OpenTexts& open, Engine& engine,
                   const Deadline& deadline) {
  for (const auto& [address, text] : exercise.check) set(preset, address, {text});
  if (exercise.size) preset.size = exercise.size;
  try {
    return gradeOfRun(engine.plan(preset, open, deadline), engine, deadline);
  } catch (const Error& error) {
    if (error.fault() == Fault::Cancelled || error.fault() == Fault::NoDevice) throw;
    return {false, error.what()};
  }
}

}  // namespace kiln
