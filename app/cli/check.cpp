#include "app/cli/check.h"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "app/cli/guess_notes.h"
#include "app/cli/json.h"

namespace kiln::cli {
namespace {

struct CheckedKernel {
  PassBinding pass;
  bool runnable;
};

struct Checked {
  Diagnostics diagnostics;
  std::vector<CheckedKernel> kernels;
  Exit exit = Exit::Done;
};

// Each kernel of a lone source, with the settings and the inputs that `chosen` got.
std::vector<CheckedKernel> everyKernel(const Planned& chosen, const Code& code, Engine& engine,
                                       const Deadline& deadline) {
  std::vector<CheckedKernel> kernels;
  Preset preset = chosen.preset;
  for (const Kernel& kernel : code.units.at(0).analysis.kernels) {
    preset.kernel = kernel.name;
    const Planned planned = engine.bind(preset, code, {}, deadline);
    const PassBinding pass = planned.passes.empty() ? PassBinding{kernel.name, kernel.name} : planned.passes[0];
    kernels.push_back({pass, planned.plan.has_value()});
  }
  return kernels;
}

// Fills `checked` as it goes, so that what was found before an Error is still reported.
void inspect(const JobFlags& flags, Checked& checked) {
  const Deadline deadline = flags.deadline();
  const Preset preset = presetOf(flags);
  Engine engine = openEngine(flags, deadline);
  const Code code = engine.compile(preset, {}, deadline);
  checked.diagnostics = code.diagnostics;
  if (!code.built) {
    checked.exit = Exit::Build;
    return;
  }
  const Planned chosen = engine.bind(preset, code, {.inputs = inputFilesOf(flags)}, deadline);
  for (const Stray& stray : chosen.strays) checked.diagnostics.push_back(stray.diagnostic);
  for (Diagnostic diagnostic : chosen.diagnostics) {
    // Code that only waits for something to be supplied has passed its check.
    if (diagnostic.code == DiagnosticCode::NeedsSetting) diagnostic.severity = Severity::Note;
    checked.diagnostics.push_back(diagnostic);
  }
  std::ranges::copy(notesOnOffers(chosen), std::back_inserter(checked.diagnostics));
  if (hasErrors(checked.diagnostics)) checked.exit = Exit::Usage;
  if (preset.passes.empty() && flags.kernel.empty()) {
    checked.kernels = everyKernel(chosen, code, engine, deadline);
    return;
  }
  for (const PassBinding& pass : chosen.passes) checked.kernels.push_back({pass, chosen.plan.has_value()});
}

const std::string& reasonOf(const ArgumentBinding& argument) {
  return argument.problem.empty() ? argument.reason : argument.problem;
}

nlohmann::json jsonOf(const Diagnostic& diagnostic) {
  return {{"file", diagnostic.where.file},
          {"line", diagnostic.where.line},
          {"column", diagnostic.where.column},
          {"severity", nameOf(diagnostic.severity)},
          {"message", diagnostic.message}};
}

nlohmann::json jsonOf(const ArgumentBinding& argument) {
  return {{"name", argument.name},         {"type", argument.type},
          {"role", roleWordOf(argument)},  {"reason", reasonOf(argument)},
          {"needs", argument.need},        {"value", argument.values},
          {"resource", argument.resource}, {"origin", nameOf(argument.origin)}};
}

nlohmann::json jsonOf(const CheckedKernel& kernel) {
  const PassBinding& pass = kernel.pass;
  nlohmann::json arguments = nlohmann::json::array();
  for (const ArgumentBinding& argument : pass.arguments) arguments.push_back(jsonOf(argument));
  return {{"name", pass.kernel},   {"pass", pass.name},   {"runnable", kernel.runnable},
          {"global", pass.global}, {"local", pass.local}, {"args", arguments}};
}

void printCheckAsJson(const Checked& checked) {
  nlohmann::json report{{"diagnostics", nlohmann::json::array()}, {"kernels", nlohmann::json::array()}};
  for (const Diagnostic& diagnostic : checked.diagnostics) report["diagnostics"].push_back(jsonOf(diagnostic));
  for (const CheckedKernel& kernel : checked.kernels) report["kernels"].push_back(jsonOf(kernel));
  printJson(report);
}

std::string stateOf(const CheckedKernel& kernel) {
  if (!kernel.runnable) return "cannot run yet";
  return kernel.pass.enabled ? "runs over " + describe(kernel.pass.global) : "bypassed";
}

// "0.5 (default): ", for a number that stays the same from frame to frame.
std::string valueTextOf(const ArgumentBinding& argument) {
  if (argument.values.empty() || argument.isScripted) return {};
  return numbersText(argument.values) + (argument.origin == Origin::Defaulted ? " (default): " : ": ");
}

void printCheckAsText(const Checked& checked) {
  for (const CheckedKernel& kernel : checked.kernels) {
    fmt::print("{}: {}\n", kernel.pass.name, stateOf(kernel));
    for (const ArgumentBinding& argument : kernel.pass.arguments)
      fmt::print("  {:<16} {:<26} {:<9} {}{}\n", argument.name, argument.type, roleWordOf(argument),
                 valueTextOf(argument), reasonOf(argument));
  }
}

}  // namespace

Exit runCheck(const JobFlags& flags) {
  Checked checked;
  try {
    inspect(flags, checked);
  } catch (const Error& error) {
    checked.diagnostics.push_back(error.diagnostic());
    checked.exit = exitFor(error.fault());
  }
  print(checked.diagnostics);
  if (flags.json) {
    printCheckAsJson(checked);
  } else {
    printCheckAsText(checked);
  }
  return checked.exit;
}

}  // namespace kiln::cli
