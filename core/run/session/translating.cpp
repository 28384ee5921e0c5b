#include "core/run/session/translating.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/model/text.h"
#include "core/code/source/build_log.h"

namespace kiln {
namespace {

struct Translator {
  Language language;
  Translation (*translate)(const Program& source, Analyzer& analyzer, const Deadline& deadline);
};

template <class Request>
Translation translateWith(const Program& source, Analyzer& analyzer, const Deadline& deadline) {
  try {
    return analyzer.ask(Request{source}, deadline);
  } catch (const Error& error) {
    if (error.fault() != Fault::Crash) throw;
    return {untranslated(source), {{Severity::Error, source.locate(0, 0), error.what()}}};
  }
}

// Every language but OpenCL C.
constexpr std::array kTranslators{
    Translator{Language::Cuda, translateWith<TranslateCuda>},
};

// Inference takes the shape of a kernel's local array for that of its work-groups. The indices know better.
void suggestBlock(const Translation& translation, Kernel& kernel) {
  const auto block = translation.blocks.find(kernel.name);
  if (block == translation.blocks.end()) return;
  const std::array<std::size_t, 3>& sides = block->second;
  if (sides == std::array<std::size_t, 3>{}) return;
  constexpr std::array<std::size_t, 3> kUsual{16, 16, 1};
  const auto axes = static_cast<std::size_t>(kernel.dimensions);
  if (kernel.localArray.size() != axes) kernel.localArray.assign(kUsual.begin(), kUsual.begin() + axes);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (sides.at(axis) > 0) kernel.localArray[axis] = sides.at(axis);
  }
}

// An argument whose name OpenCL reserves was renamed, but is still set by the name that the user gave it.
void restoreSpellings(const Translation& translation, Kernel& kernel) {
  for (Argument& argument : kernel.arguments) {
    const auto spelling = translation.spellings.find(argument.name);
    if (spelling == translation.spellings.end()) continue;
    const bool isTaken = std::ranges::count(kernel.arguments, spelling->second, &Argument::name) > 0;
    if (!isTaken) argument.name = spelling->second;
  }
}

// Integers are left to the guesses: most are sizes, which must fit the user's data, and not the host's.
void takeHostLaunch(const Translation& translation, Kernel& kernel) {
  const auto spelling = translation.spellings.find(kernel.name);
  const auto launch =
      translation.launches.find(spelling != translation.spellings.end() ? spelling->second : kernel.name);
  if (launch == translation.launches.end()) return;
  kernel.hostBlock = launch->second.block;
  for (Argument& argument : kernel.arguments) {
    const auto value = launch->second.values.find(argument.name);
    const Element& element = argument.element;
    const bool isOneFloat =
        argument.kind == ArgumentKind::Value && !element.isStruct() && element.lanes == 1 && isFloat(element.scalar);
    if (value != launch->second.values.end() && isOneFloat && argument.annotations.empty())
      argument.annotations.push_back({"value=" + formatNumber(value->second), argument.where});
  }
}

Analysis inTermsOfSource(Analysis analysis, const Translation& translation) {
  // The translation leaves out the macros that its kernels do not use, but a size may still name them.
  for (const auto& [name, value] : translation.macroValues) analysis.macroValues[name] = value;
  // Both parses warn of the same things, and the first knows the user's columns.
  std::erase_if(analysis.diagnostics, [](const Diagnostic& found) { return found.severity != Severity::Error; });
  analysis.diagnostics.insert(analysis.diagnostics.begin(), translation.diagnostics.begin(),
                              translation.diagnostics.end());
  for (Kernel& kernel : analysis.kernels) {
    suggestBlock(translation, kernel);
    restoreSpellings(translation, kernel);
    takeHostLaunch(translation, kernel);
  }
  return analysis;
}

}  // namespace

AnalyzedProgram translateAndAnalyze(Program source, Language language, const DeviceInfo& device, Analyzer& analyzer,
                                    const Deadline& deadline) {
  const auto* translator = std::ranges::find(kTranslators, language, &Translator::language);
  if (translator == kTranslators.end()) {
    Analysis analysis = analyzer.analyze(source, device, deadline);
    return {std::move(source), std::move(analysis)};
  }
  const Translation translation = translator->translate(source, analyzer, deadline);
  if (hasErrors(translation.diagnostics)) {
    return {translation.program,
            {.diagnostics = nameStrayCharacters(translation.diagnostics, source),
             .missingDefines = translation.missingDefines}};
  }
  return {translation.program, inTermsOfSource(analyzer.analyze(translation.program, device, deadline), translation)};
}

}  // namespace kiln
