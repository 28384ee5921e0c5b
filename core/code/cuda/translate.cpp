#include "core/code/cuda/translate.h"

#include <algorithm>

#include "core/base/files/files.h"
#include "core/code/analysis/analyze.h"
#include "core/code/cuda/kernels.h"
#include "core/code/cuda/reader.h"
#include "core/code/cuda/words.h"

namespace kiln {
namespace cuda {
namespace {

// Whether line `number` of a program, which comes from `where`, simply follows on from its last span.
bool continuesLastSpan(const Program& program, int number, const Location& where) {
  if (program.spans.empty()) return false;
  const LineSpan& last = program.spans.back();
  return last.file == where.file &&
         (last.fileLine == 0 ? where.line == 0 : last.fileLine + number - last.firstLine == where.line);
}

Program programOf(const std::vector<Line>& lines, const Program& cuda) {
  const Program lineMap{.spans = cuda.spans};  // with no text, so that it spends nothing on columns
  Program program{"", cuda.options};
  int number = 0;
  for (const Line& line : lines) {
    program.text += line.text + "\n";
    const Location where = line.source == 0 ? Location{cuda.locate(0, 0).file} : lineMap.locate(line.source, 1);
    if (!continuesLastSpan(program, ++number, where)) program.spans.push_back({number, where.file, where.line});
  }
  if (program.spans.empty()) program.spans.push_back({1, cuda.locate(0, 0).file, 0});
  return program;
}

// Code that was saved from a notebook opens with a line such as "%%cuda".
std::string withoutCellMagic(std::string code) {
  const std::size_t magic = ("\n" + code).find("\n%%");
  if (magic != std::string::npos) code.replace(magic, 2, "//");
  return code;
}

bool isLibraryHeader(const std::string& name) {
  constexpr std::array kPrefixes{"cu", "device_", "helper_", "std", "vector_", "math", "opencv"};
  return std::ranges::any_of(kPrefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

// Host code needs headers that Kiln does not. One of the user's own may have held a #define, though.
void mentionMissingHeaders(const Text& text, std::vector<Finding>& findings) {
  for (const auto& [offset, name] : text.missingHeaders) {
    if (isLibraryHeader(name)) continue;
    const std::string message = "The header \"" + name +
                                "\" was not found, and is left out. If the kernels need it, add its folder to the "
                                "includes (-I).";
    findings.push_back({offset, {Severity::Warning, {}, message}});
  }
}

// Each finding once, at its place in the user's files.
Diagnostics diagnosticsOf(const std::vector<Finding>& findings, const Text& text, const Program& cuda) {
  constexpr std::size_t kMostListed = 100;
  Diagnostics diagnostics;
  for (const Finding& finding : findings) {
    const int line = text.lineAt(finding.offset);
    const int column = static_cast<int>(finding.offset - text.lineStarts[line - 1]) + 1;
    Diagnostic diagnostic = finding.diagnostic;
    diagnostic.where = cuda.locate(line, column);
    if (!llvm::is_contained(diagnostics, diagnostic)) diagnostics.push_back(diagnostic);
    if (diagnostics.size() >= kMostListed && hasErrors(diagnostics)) break;
  }
  return diagnostics;
}

Translation translationOf(Text text, const Program& cuda, const WantedKernels& wanted,
                          const std::string& headerFolder) {
  Kernels kernels(text, wanted);
  TranslatedText translated;
  TranslatedText unmasked;
  const auto translate = [&](clang::Sema& sema) {
    const std::string library = readFile(headerFolder + "/support.cl");
    unmasked = Kernels(kernels).translate(sema, library, Masking::None);
    translated = kernels.translate(sema, library, Masking::AsNeeded);
  };
  parse(text, kernels.questions(), headerFolder, [&](clang::Sema& sema) { kernels.instantiate(sema); }, translate);
  for (auto& [name, facts] : translated.kernels) {
    facts.usesWarps |= facts.hasLanes;
    facts.hasLanes = unmasked.kernels[name].hasLanes;
  }
  mentionMissingHeaders(text, translated.findings);
  Translation translation{.program = programOf(translated.lines, cuda),
                          .unmasked = programOf(unmasked.lines, cuda),
                          .diagnostics = diagnosticsOf(translated.findings, text, cuda),
                          .spellings = translated.spellings,
                          .kernels = translated.kernels,
                          .macroValues = text.macroValues};
  translation.missingDefines = askForDefines(translation.diagnostics);
  if (hasErrors(translation.diagnostics)) translation.program = untranslated(cuda);
  return translation;
}

bool castsTriples(const Translation& translation) {
  return llvm::any_of(translation.diagnostics,
                      [](const Diagnostic& said) { return said.message.ends_with(refusalOf(kCastOfTriples)); });
}

}  // namespace
}  // namespace cuda

Translation translateCuda(const Program& cuda, const WantedKernels& wanted, const std::string& headerFolder) {
  cuda::Text text(cuda::withoutCellMagic(cuda.text));
  cuda::preprocess(text, headerFolder);
  Translation plain = cuda::translationOf(text, cuda, wanted, headerFolder);
  if (!cuda::castsTriples(plain)) return plain;
  text.packsTriples = true;
  Translation packed = cuda::translationOf(text, cuda, wanted, headerFolder);
  return hasErrors(packed.diagnostics) || packed.kernels.size() < plain.kernels.size() ? plain : packed;
}

}  // namespace kiln
