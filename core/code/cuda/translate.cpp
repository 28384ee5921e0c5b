#include "core/code/cuda/translate.h"

#include <algorithm>

#include "core/base/files/files.h"
#include "core/base/model/text.h"
#include "core/code/analysis/analyze.h"
#include "core/code/cuda/host_code.h"
#include "core/code/cuda/reader.h"
#include "core/code/cuda/rewriter.h"
#include "core/code/cuda/words.h"
#include "core/code/cuda/writer.h"

namespace kiln {
namespace cuda {
namespace {

bool liesInDirective(std::size_t offset, const Text& text) {
  const std::size_t lineStart = text.lineStarts[text.lineAt(offset) - 1];
  const std::size_t first = text.characters.find_first_not_of(" \t", lineStart);
  return first != std::string::npos && text.characters[first] == '#';
}

bool touchesWhatKernelsReach(std::size_t offset, const Survey& survey) {
  const std::vector<Piece>& pieces = survey.pieces();
  const auto hasBegun = [&](const Piece& piece) { return survey.text().tokens[piece.tokens.first].begin <= offset; };
  const auto next = llvm::partition_point(pieces, hasBegun);
  // An error can make the parser lose the declaration after it.
  const bool lostNext = next != pieces.end() && next->reached && next->declarations.empty();
  return lostNext || (next != pieces.begin() && std::prev(next)->reached);
}

// Clang's findings in the directives, and in the declarations that kernels reach.
std::vector<Finding> findingsThatCount(const Survey& survey) {
  std::vector<Finding> kept;
  bool counts = false;
  for (const Finding& finding : survey.text().findings) {
    // A note shares the fate of the finding before it.
    if (finding.diagnostic.severity != Severity::Note)
      counts = liesInDirective(finding.offset, survey.text()) || touchesWhatKernelsReach(finding.offset, survey);
    if (counts) kept.push_back(finding);
  }
  return kept;
}

bool anyError(const std::vector<Finding>& findings) { return std::ranges::any_of(findings, &Finding::isError); }

// The paragraph of support.cl that defines `function`, written for pointers into `space`.
std::string supportParagraph(llvm::StringRef library, const std::string& function, Space space) {
  const std::size_t at = library.find(function + "(");
  const std::size_t begin = library.take_front(at).rfind("\n\n") + 2;
  const llvm::StringRef paragraph = library.slice(begin, library.find("\n\n", at)).rtrim();
  const auto withSpace = [&](const std::string& word) {
    const std::size_t placeholder = word.find("SPACE");
    return placeholder == std::string::npos ? word : word.substr(0, placeholder) + nameOf(space);
  };
  return withWords(paragraph, withSpace) + "\n\n";
}

class Translator {
public:
  explicit Translator(Survey& survey) : survey_(survey), spaces_(survey), writer_(survey.text()) {}

  std::vector<Line> run() {
    for (const Piece& piece : survey_.pieces()) {
      const auto* function = piece.declarations.empty() ? nullptr : piece.declarations.back()->getAsFunction();
      const bool written = function != nullptr ? writeFunction(piece, *function) : writeOther(piece);
      if (!written) writer_.skip(piece.tokens);
    }
    return writer_.finish();
  }

  std::map<std::string, std::array<std::size_t, 3>> blocks() {
    std::map<std::string, std::array<std::size_t, 3>> found;
    for (const clang::FunctionDecl* kernel : survey_.kernels()) {
      for (const Variant* variant : spaces_.variantsOf(*kernel)) found[variant->name] = variant->block;
    }
    return found;
  }

  // The paragraphs of support.cl that the kernels need.
  std::string supportFrom(llvm::StringRef library) const {
    std::set<std::string> paragraphs;
    for (const auto& [function, space] : support_) paragraphs.insert(supportParagraph(library, function, space));
    return joined({paragraphs.begin(), paragraphs.end()}, "");
  }

private:
  // A prototype is the head of each variant.
  bool writeFunction(const Piece& piece, const clang::FunctionDecl& declared) {
    const clang::FunctionDecl* function = declared.getDefinition();
    const std::vector<Variant*> variants =
        function != nullptr ? spaces_.variantsOf(*function) : std::vector<Variant*>{};
    const bool prototype = function != &declared;
    if (variants.empty() || (prototype && isKernel(*function))) return false;
    const Piece& definition = survey_.pieceOf(*function);
    const Tokens head{definition.tokens.first, survey_.tokensOf(function->getBody()).first - 1};
    writer_.advanceTo(piece.tokens);
    for (Variant* variant : variants) {
      Edits edits = Rewriter(survey_, spaces_, *variant, support_).rewrite(definition);
      if (prototype) edits.wrap(head, "", ";");
      if (variant != variants.front()) writer_.breakLine();
      writer_.write(prototype ? head : piece.tokens, edits);
    }
    writer_.resumeAfter(piece.tokens);
    return true;
  }

  bool writeOther(const Piece& piece) {
    const bool stays = llvm::any_of(piece.declarations, [&](const clang::Decl* declaration) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      return variable == nullptr || survey_.homeOf(*variable) == Home::Constant;
    });
    if (!piece.reached || !stays) return false;
    Variant outside;
    const Edits edits = Rewriter(survey_, spaces_, outside, support_).rewrite(piece);
    writer_.advanceTo(piece.tokens);
    writer_.write(piece.tokens, edits);
    return true;
  }

  Survey& survey_;
  Spaces spaces_;
  Writer writer_;
  Support support_;
};

// Whether line `number` of a program, which comes from `where`, simply follows on from its last span.
bool continuesLastSpan(const Program& program, int number, const Location& where) {
  if (program.spans.empty()) return false;
  const LineSpan& last = program.spans.back();
  return last.file == where.file && last.fileLine != 0 && last.fileLine + number - last.firstLine == where.line;
}

Program programOf(const std::string& support, const std::vector<Line>& lines, const Program& cuda) {
  const Program lineMap{.spans = cuda.spans};  // with no text, so that it spends nothing on columns
  Program program{support, cuda.options, {{1, cuda.locate(0, 0).file, 0}}};
  int number = static_cast<int>(std::ranges::count(support, '\n'));
  for (const Line& line : lines) {
    program.text += line.text + "\n";
    ++number;
    if (line.source == 0) continue;
    const Location where = lineMap.locate(line.source, 1);
    if (program.spans.back().firstLine == number) program.spans.pop_back();
    if (!continuesLastSpan(program, number, where)) program.spans.push_back({number, where.file, where.line});
  }
  return program;
}

bool isLibraryHeader(const std::string& name) {
  constexpr std::array kPrefixes{"cu", "device_", "helper_", "hip/", "std", "vector_", "math", "opencv"};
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

}  // namespace
}  // namespace cuda

Translation translateCuda(const Program& cuda, const std::string& headerFolder) {
  const std::string library = readFile(headerFolder + "/support.cl");
  Translation translation;
  cuda::Text text(cuda.text);
  std::vector<cuda::Finding> findings;
  cuda::read(text, headerFolder, [&](clang::ASTContext& context, const std::vector<clang::SourceLocation>& places) {
    cuda::Survey survey(context, text, places);
    findings = cuda::findingsThatCount(survey);
    // After an error the tree has holes.
    if (!cuda::anyError(findings) && !cuda::anyError(survey.findings())) {
      text.host = cuda::readHostCode(text, headerFolder);
      translation.launches = text.host.launches;
      cuda::Translator translator(survey);
      const std::vector<cuda::Line> lines = translator.run();
      translation.program = cuda::programOf(translator.supportFrom(library), lines, cuda);
      translation.spellings = survey.spellings();
      translation.blocks = translator.blocks();
    }
    findings.insert(findings.begin(), survey.findings().begin(), survey.findings().end());
  });
  cuda::mentionMissingHeaders(text, findings);
  translation.diagnostics = cuda::diagnosticsOf(findings, text, cuda);
  translation.missingDefines = askForDefines(translation.diagnostics);
  translation.macroValues = text.macroValues;
  if (hasErrors(translation.diagnostics)) translation.program = untranslated(cuda);
  return translation;
}

}  // namespace kiln
