#include "core/run/session/code.h"

#include <algorithm>
#include <utility>

#include "core/code/source/build_log.h"
#include "core/code/source/shader_code.h"
#include "core/code/source/skim.h"
#include "core/run/session/driver_macros.h"
#include "core/run/session/translating.h"

namespace kiln {
namespace {

// A header that two sources include has its faults listed once.
void appendNew(Diagnostics& diagnostics, const Diagnostics& more) {
  for (const Diagnostic& diagnostic : more) {
    if (std::ranges::count(diagnostics, diagnostic) == 0) diagnostics.push_back(diagnostic);
  }
}

// With the defines that the tuner found best on this device.
BuildSettings tunedSettings(const Preset& preset, const DeviceInfo& device) {
  const auto tuning = preset.devices.find(device.name);
  if (tuning == preset.devices.end()) return buildSettingsOf(preset);
  Preset tuned = preset;
  for (const auto& [name, value] : tuning->second.defines) tuned.defines[name] = value;
  return buildSettingsOf(tuned);
}

// Puts the cause in place of the errors that pasted text brings.
void explainPastedText(Analysis& analysis, const Program& program) {
  analysis.diagnostics = nameShaderCode(nameStrayCharacters(analysis.diagnostics, program), program);
  const Diagnostic* first = firstError(analysis.diagnostics);
  if (first != nullptr && first->code == DiagnosticCode::ShaderCode) analysis.missingDefines.clear();
}

std::vector<std::string> kernelsNamedBy(const Preset& preset) {
  std::vector<std::string> names;
  if (!preset.kernel.empty()) names.push_back(preset.kernel);
  forEachPass(preset.passes, [&](const Pass& pass) {
    if (pass.enabled && !pass.kernel.empty()) names.push_back(pass.kernel);
  });
  return names;
}

}  // namespace

Code readCode(const Preset& preset, const OpenTexts& open, const DeviceInfo& device, Analyzer& analyzer,
              const Deadline& deadline) {
  const BuildSettings settings = tunedSettings(preset, device);
  Code code{.warnings = settings.warnings, .diagnostics = settings.warnings};
  for (const Source& source : sourcesOf(preset)) {
    Assembly assembly = assemble(source, settings, open);
    code.files.merge(assembly.files);
    code.missing.merge(assembly.missing);
    auto [program, analysis] = translateAndAnalyze(std::move(assembly.program), source.language, kernelsNamedBy(preset),
                                                   device, analyzer, deadline);
    explainPastedText(analysis, program);
    appendNew(code.diagnostics, analysis.diagnostics);
    code.units.push_back({source.path, std::move(program), std::move(analysis)});
    code.units.back().isTranslated = source.language != Language::OpenCL;
  }
  if (preset.script.empty()) return code;
  code.script = readScript(preset.script, open);
  if (!preset.script.code) code.files.insert(preset.script.path);
  if (code.script->syntaxError) code.diagnostics.push_back(*code.script->syntaxError);
  return code;
}

void applyBuilds(Code& code, const std::vector<BuildResult>& builds) {
  code.diagnostics = code.warnings;
  code.built = !code.script || !code.script->syntaxError;
  if (!code.built) code.diagnostics.push_back(*code.script->syntaxError);
  code.cached = true;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    Unit& unit = code.units.at(i);
    const BuildResult& build = builds[i];
    Diagnostics merged = mergeDiagnostics(unit.analysis.diagnostics, build, unit.program);
    // A driver's warnings about a translation are about text that the user did not write.
    std::erase_if(merged, [&](const Diagnostic& said) {
      return unit.isTranslated && build.ok && std::ranges::count(unit.analysis.diagnostics, said) == 0;
    });
    appendNew(code.diagnostics, merged);
    code.built &= build.ok;
    code.cached &= build.cached;
    code.log += build.log;
    code.buildTime += build.time;
    unit.driverKernels = build.kernels;
    if (!build.ok) continue;
    reconcile(unit.analysis.kernels, build.kernels);
    for (Kernel& kernel : unit.analysis.kernels) {
      if (!kernel.bodyKnown) skim(unit.program.text, kernel);
    }
  }
}

void buildCode(Code& code, const DeviceInfo& device, Worker& worker, Analyzer& analyzer, const Deadline& deadline) {
  std::vector<BuildResult> builds;
  builds.reserve(code.units.size());
  for (Unit& unit : code.units) {
    builds.push_back(worker.build(unit.program, deadline));
    // No signature in a translation depends on the driver.
    if (unit.isTranslated || knownDriverMacros(unit.program, device).empty()) continue;
    unit.analysis = analyzer.analyze(unit.program, device, deadline);
    explainPastedText(unit.analysis, unit.program);
  }
  applyBuilds(code, builds);
}

void throwUnlessBuilt(const Code& code) {
  if (code.built) return;
  const Diagnostic* first = firstError(code.diagnostics);
  throw first != nullptr ? Error(Fault::Build, *first) : Error(Fault::Build, "The driver refuses the code.");
}

}  // namespace kiln
