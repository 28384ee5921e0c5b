#include "core/code/cuda/reader.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

#include "core/code/analysis/macros.h"
#include "core/code/analysis/messages.h"
#include "core/code/analysis/parse.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

// Some of Clang's errors are about sound CUDA.
std::optional<std::string> unsupportedIn(const std::string& message) {
  static const llvm::Regex kLibraryName("named '([A-Za-z0-9_]+)' in namespace '(std|cooperative_groups)'");
  static const llvm::Regex kLaunch("^reference to __global__ function ('[^']+')");
  static const llvm::Regex kAssembly("inline assembly|in asm$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (kLibraryName.match(message, &parts)) return "the library name '" + parts[2].str() + "::" + parts[1].str() + "'";
  if (kLaunch.match(message, &parts)) return "the launch of " + parts[1].str() + " from a kernel";
  return kAssembly.match(message) ? std::optional<std::string>("inline PTX") : std::nullopt;
}

// Whether an error counts depends on the declaration that it lies in, so each is kept by its offset.
class Findings : public clang::DiagnosticConsumer {
public:
  explicit Findings(Text& text) : text_(text) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    Diagnostic diagnostic = diagnosticOf(level, info);
    // Clang knows nothing of what Kiln's headers leave out, and calls it undeclared.
    const std::optional<std::string> undeclared = undeclaredNameIn(info);
    if (const auto what = undeclared ? describeUnsupported(*undeclared) : std::nullopt)
      diagnostic = {diagnostic.severity, {}, refusalOf(*what)};
    if (const auto what = unsupportedIn(diagnostic.message); what && diagnostic.severity == Severity::Error)
      diagnostic = {Severity::Error, {}, refusalOf(*what)};
    // Such a macro is mostly from a host's header that is missing here. Clang takes the condition for false.
    if (info.getID() == clang::diag::err_pp_expr_bad_token_lparen)
      diagnostic = {Severity::Warning, {}, diagnostic.message + ", so this condition is taken to be false"};

    const std::size_t offset = offsetInProgram(info);
    if (diagnostic.severity != Severity::Note)
      isAboutQuestion_ = offset != kNowhere && offset > text_.characters.size();
    if (isAboutQuestion_ || (offset != kNowhere && offset > text_.characters.size())) return;
    if (diagnostic.severity != Severity::Note) {
      inHeader_.reset();
      if (offset != kNowhere) text_.findings.push_back({offset, diagnostic});
      if (offset == kNowhere && diagnostic.severity == Severity::Error) inHeader_ = diagnostic;
    } else if (offset != kNowhere && inHeader_) {
      // This note tells where the user's code asked for the header's template.
      text_.findings.push_back({offset, *std::exchange(inHeader_, std::nullopt)});
    } else if (offset != kNowhere) {
      text_.findings.push_back({offset, diagnostic});
    }
  }

private:
  static std::size_t offsetInProgram(const clang::Diagnostic& info) {
    if (info.getLocation().isInvalid()) return kNowhere;
    const clang::SourceManager& sources = info.getSourceManager();
    const clang::SourceLocation place = sources.getFileLoc(info.getLocation());
    return sources.isWrittenInMainFile(place) ? sources.getFileOffset(place) : kNowhere;
  }

  Text& text_;
  std::optional<Diagnostic> inHeader_;
  bool isAboutQuestion_ = false;  // the last finding, and so its notes
};

class MissingHeaders : public clang::PPCallbacks {
public:
  MissingHeaders(const clang::SourceManager& sources, Text& text) : sources_(sources), text_(text) {}

private:
  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef name, bool angled,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                          const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
    if (!file && !angled && isInProgram(hash, sources_))
      text_.missingHeaders.emplace(sources_.getFileOffset(hash), name.str());
  }

  const clang::SourceManager& sources_;
  Text& text_;
};

class TokenAction : public clang::PreprocessorFrontendAction, clang::CommentHandler {
public:
  explicit TokenAction(Text& text) : text_(text) {}

private:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    preprocessor.SetSuppressIncludeNotFoundError(true);
    preprocessor.addPPCallbacks(std::make_unique<MissingHeaders>(sources, text_));
    preprocessor.addCommentHandler(this);
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
      if (token.isAnnotation() || !isInProgram(token.getLocation(), sources)) continue;
      const std::size_t offset = sources.getFileOffset(sources.getExpansionLoc(token.getLocation()));
      add({preprocessor.getSpelling(token), offset, token.is(clang::tok::identifier)});
    }
    preprocessor.removeCommentHandler(this);
  }

  // Some editors break a launch's brackets up, as "<< <" and ">> >".
  void add(const Token& token) {
    const std::string& last = text_[text_.tokens.size() - 1];
    if ((last == "<<" && token.text == "<") || (last == ">>" && token.text == ">")) {
      text_.tokens.back().text += token.text;
    } else {
      text_.tokens.push_back(token);
    }
  }

  bool HandleComment(clang::Preprocessor& preprocessor, clang::SourceRange range) override {
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    if (sources.isWrittenInMainFile(range.getBegin()))
      text_.comments.push_back({sources.getFileOffset(range.getBegin()), sources.getFileOffset(range.getEnd())});
    return false;
  }

  Text& text_;
};

using SemaStep = std::function<void(clang::Sema&)>;

class DeviceCodeConsumer : public clang::ASTConsumer {
public:
  explicit DeviceCodeConsumer(std::function<void()> finish) : finish_(std::move(finish)) {}

private:
  // Host functions call libraries that Kiln does not have, so their bodies are not even parsed.
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::FunctionDecl* function = declaration->getAsFunction();
    return function != nullptr && !function->hasAttr<clang::CUDAGlobalAttr>() &&
           !function->hasAttr<clang::CUDADeviceAttr>();
  }

  void HandleTranslationUnit(clang::ASTContext& /*context*/) override { finish_(); }

  std::function<void()> finish_;
};

class ReadAction : public clang::ASTFrontendAction {
public:
  explicit ReadAction(SemaStep finish) : finish_(std::move(finish)) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    compiler.getPreprocessor().SetSuppressIncludeNotFoundError(true);
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<DeviceCodeConsumer>([this, &compiler] { finish_(compiler.getSema()); });
  }

  SemaStep finish_;
};

ClangSetup setupForCuda(const std::string& headerFolder) {
  return {{"-x",
           "cuda",
           "-std=c++20",
           "-fno-char8_t",
           "-triple",
           "nvptx64-nvidia-cuda",
           "-aux-triple",
           "x86_64-unknown-linux-gnu",
           "-fcuda-is-device",
           "-fcuda-allow-variadic-functions",
           "-fno-builtin",
           "-fgnu-keywords",
           "-fcxx-exceptions",
           "-nostdsysteminc",
           "-nobuiltininc",
           "-isystem",
           headerFolder,
           "-include",
           "kiln_cuda.h",
           "-ferror-limit",
           "0",
           "-fno-spell-checking",
           "-Wuninitialized",
           "-Wno-c++11-narrowing",
           "-Wno-register",
           "-Wno-vla-cxx-extension",
           "-Wno-c99-designator",
           "-Wno-macro-redefined",
           "-Wno-unknown-attributes",
           "-Wno-deprecated",
           "-Wno-pass-failed"}};
}

// The header that declares a name may be included by one that Kiln cannot find.
void includeWhatIsUsed(const Text& text, ClangSetup& setup) {
  constexpr std::pair<const char*, const char*> kHeaders[] = {{"curand_init", "curand_kernel.h"},
                                                              {"curand_uniform", "curand_kernel.h"},
                                                              {"curandState", "curand_kernel.h"},
                                                              {"__half", "cuda_fp16.h"},
                                                              {"__half2float", "cuda_fp16.h"},
                                                              {"__float2half", "cuda_fp16.h"},
                                                              {"cuComplex", "cuComplex.h"},
                                                              {"cuFloatComplex", "cuComplex.h"},
                                                              {"cuDoubleComplex", "cuComplex.h"},
                                                              {"cufftComplex", "cufft.h"},
                                                              {"cooperative_groups", "cooperative_groups.h"}};
  for (const auto& [name, header] : kHeaders) {
    if (std::ranges::count(text.tokens, name, &Token::text) > 0)
      setup.arguments.insert(setup.arguments.end(), {"-include", header});
  }
}

}  // namespace

void preprocess(Text& text, const std::string& headerFolder) {
  TokenAction action(text);
  runClang({text.characters}, setupForCuda(headerFolder), action,
           [](clang::CompilerInstance& compiler) { compiler.getDiagnostics().setSuppressAllDiagnostics(true); });
}

void parse(Text& text, const std::string& questions, const std::string& headerFolder, const SemaStep& instantiate,
           const SemaStep& visit) {
  ClangSetup setup = setupForCuda(headerFolder);
  includeWhatIsUsed(text, setup);
  if (text.packsTriples) setup.arguments.emplace_back("-D__KILN_PACKED_TRIPLES");
  ReadAction action([&](clang::Sema& sema) {
    // Clang closed the file's scope at its end, but an instance may still have to declare a built-in function there.
    sema.TUScope = sema.getCurScope();
    instantiate(sema);
    text.macroValues = macroValuesOf(sema.getPreprocessor());
    visit(sema);
  });
  runClang({text.characters + "\n" + questions}, setup, action,
           [&](clang::CompilerInstance& compiler) { compiler.getDiagnostics().setClient(new Findings(text)); });
}

}  // namespace kiln::cuda
