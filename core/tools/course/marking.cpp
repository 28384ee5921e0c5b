#include "core/tools/course/marking.h"

#include "core/tools/measure/expectation.h"
#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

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
    if (!agreement.matches) return {false, "On the exercise's own input: " + describe(agreement) + "."};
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
