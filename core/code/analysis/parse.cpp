#include "core/code/analysis/parse.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/messages.h"

namespace kiln {
namespace {

// Neither is on disk.
constexpr const char* kMainFile = "program";
constexpr const char* kPreludeFile = "/kiln-prelude.h";

class Collector : public clang::DiagnosticConsumer {
public:
  Collector(const Program& program, Diagnostics& found) : program_(program), found_(found) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    if (level >= clang::DiagnosticsEngine::Error) placesOfErrors_.push_back(info.getLocation());
    constexpr std::size_t kMostListed = 500;
    if (found_.size() >= kMostListed) return;
    Diagnostic diagnostic = diagnosticOf(level, info);
    const bool placed = info.hasSourceManager() && info.getLocation().isValid();
    diagnostic.where = placed ? locate(info.getLocation(), info.getSourceManager(), program_) : program_.locate(0, 0);
    // One call that fits no overload of a built-in would bring a note for each of dozens.
    const bool needless = diagnostic.where.line == 0 || listsAnOverload(info);
    if (diagnostic.severity == Severity::Note && needless) return;
    const bool isIdle =
        info.getID() == clang::diag::warn_unused_comma_left_operand || info.getID() == clang::diag::warn_unused_call;
    if (isIdle) idleCommas_.push_back(diagnostic);
    if (info.getID() >= clang::diag::DIAG_UPPER_LIMIT) dropIdleCommasOn(diagnostic.where);
    found_.push_back(std::move(diagnostic));
  }

  const std::vector<clang::SourceLocation>& placesOfErrors() const { return placesOfErrors_; }

private:
  // Clang says only that the x of `(x, y)` has no effect. A warning of Kiln's on that line says what is missing.
  void dropIdleCommasOn(const Location& where) {
    for (const Diagnostic& comma : idleCommas_) {
      if (comma.where.line == where.line && comma.where.file == where.file) std::erase(found_, comma);
    }
  }

  Diagnostics idleCommas_;
  std::vector<clang::SourceLocation> placesOfErrors_;
  const Program& program_;
  Diagnostics& found_;
};

class TreeConsumer : public clang::ASTConsumer {
public:
  TreeConsumer(clang::Preprocessor& preprocessor, const TreeVisitor& visit)
      : preprocessor_(preprocessor), visit_(visit) {}

  void HandleTranslationUnit(clang::ASTContext& context) override { visit_(context, preprocessor_); }

private:
  clang::Preprocessor& preprocessor_;
  const TreeVisitor& visit_;
};

class TreeAction : public clang::ASTFrontendAction {
public:
  TreeAction(const TreeVisitor& visit, const PreprocessorHook& hook) : visit_(visit), hook_(hook) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    if (hook_) hook_(compiler.getPreprocessor());
    return std::make_unique<TreeConsumer>(compiler.getPreprocessor(), visit_);
  }

  const TreeVisitor& visit_;
  const PreprocessorHook& hook_;
};

void supplyFile(const char* name, const std::string& text, clang::CompilerInstance& compiler) {
  compiler.getPreprocessorOpts().addRemappedFile(name, llvm::MemoryBuffer::getMemBufferCopy(text).release());
}

}  // namespace

Diagnostics runClang(const Program& program, const ClangSetup& setup, clang::FrontendAction& action,
                     const std::function<void(clang::CompilerInstance&)>& prepare) {
  std::vector<const char*> words;
  words.reserve(setup.arguments.size() + 1);
  for (const std::string& argument : setup.arguments) words.push_back(argument.c_str());
  words.push_back(kMainFile);

  Diagnostics found;
  Collector collector(program, found);
  clang::CompilerInstance compiler;
  // Diagnostics are started twice: to read the arguments, and then to follow those that are about warnings.
  startDiagnostics(compiler, collector);
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), words, compiler.getDiagnostics()))
    return found;
  // Newer versions allow 2,048, which is more than the stack has room for.
  compiler.getLangOpts().BracketDepth = 256;
  compiler.getDiagnosticOpts().ShowCarets = false;  // or it prints "1 error generated"
  startDiagnostics(compiler, collector);

  supplyFile(kMainFile, program.text, compiler);
  if (!setup.prelude.empty()) {
    supplyFile(kPreludeFile, "#pragma clang system_header\n" + setup.prelude, compiler);
    compiler.getPreprocessorOpts().Includes.emplace_back(kPreludeFile);
  }
  if (prepare) prepare(compiler);
  compiler.ExecuteAction(action);
  return found;
}

Diagnostics parse(const Program& program, const ClangSetup& setup, const TreeVisitor& visit,
                  const PreprocessorHook& hook) {
  TreeAction action(visit, hook);
  return runClang(program, setup, action);
}

const std::vector<clang::SourceLocation>& placesOfErrors(const clang::ASTContext& context) {
  return static_cast<const Collector*>(context.getDiagnostics().getClient())->placesOfErrors();
}

Location locate(clang::SourceLocation place, const clang::SourceManager& sources, const Program& program) {
  place = sources.getFileLoc(place);
  if (!sources.isWrittenInMainFile(place)) return program.locate(0, 0);
  return program.locate(sources.getSpellingLineNumber(place), sources.getSpellingColumnNumber(place));
}

bool isInProgram(clang::SourceLocation place, const clang::SourceManager& sources) {
  return sources.isWrittenInMainFile(sources.getExpansionLoc(place));
}

}  // namespace kiln
