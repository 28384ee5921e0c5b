#include "core/run/session/translating.h"

#include <utility>

#include "core/code/source/build_log.h"
#include "core/run/session/translated_kernels.h"

namespace kiln {
namespace {

Translation translationOf(const TranslateCuda& request, Analyzer& analyzer, const Deadline& deadline) {
  try {
    return analyzer.ask(request, deadline);
  } catch (const Error& error) {
    if (error.fault() != Fault::Crash) throw;
    return {.program = untranslated(request.program),
            .diagnostics = {{Severity::Error, request.program.locate(0, 0), error.what()}}};
  }
}

AnalyzedProgram analyzeCuda(const TranslateCuda& request, const DeviceInfo& device, Analyzer& analyzer,
                            const Deadline& deadline) {
  const Translation translation = translationOf(request, analyzer, deadline);
  if (hasErrors(translation.diagnostics)) {
    return {translation.program,
            {.diagnostics = nameStrayCharacters(translation.diagnostics, request.program),
             .missingDefines = translation.missingDefines}};
  }
  return {translation.program, inTermsOfSource(analyzer.analyze(translation.unmasked, device, deadline), translation)};
}

}  // namespace

AnalyzedProgram translateAndAnalyze(Program source, Language language, const std::vector<std::string>& kernels,
                                    const DeviceInfo& device, Analyzer& analyzer, const Deadline& deadline) {
  if (language == Language::OpenCL) {
    Analysis analysis = analyzer.analyze(source, device, deadline);
    return {std::move(source), std::move(analysis)};
  }
  AnalyzedProgram all = analyzeCuda({source, {kernels}}, device, analyzer, deadline);
  // Another kernel may need what this device lacks, such as doubles.
  const bool mayBeAnothersFault = hasErrors(all.analysis.diagnostics) && all.analysis.kernels.size() > kernels.size();
  if (kernels.empty() || !mayBeAnothersFault) return all;
  return analyzeCuda({source, {.names = kernels, .only = true}}, device, analyzer, deadline);
}

}  // namespace kiln
