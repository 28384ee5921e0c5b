// Runs Clang's parser over a program and lends out the syntax tree.
#pragma once

#include <functional>

#include "core/base/model/program.h"
#include "core/code/analysis/clang_setup.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class FrontendAction;
class Preprocessor;
class SourceLocation;
class SourceManager;
}  // namespace clang

namespace kiln {

// Runs any front-end action over the program's text. `prepare` may adjust the compiler first.
Diagnostics runClang(const Program& program, const ClangSetup& setup, clang::FrontendAction& action,
                     const std::function<void(clang::CompilerInstance&)>& prepare = {});

// The tree and the parser live only while this runs. After an error the tree has holes.
using TreeVisitor = std::function<void(clang::ASTContext&, clang::Preprocessor&)>;

// May report diagnostics of its own through the context.
using TreeCheck = std::function<void(clang::ASTContext&)>;

// Is called before the first token is read.
using PreprocessorHook = std::function<void(clang::Preprocessor&)>;

Diagnostics parse(const Program& program, const ClangSetup& setup, const TreeVisitor& visit,
                  const PreprocessorHook& hook = {});

// Where each error so far was found. `context` is one that `parse` has lent out.
const std::vector<clang::SourceLocation>& placesOfErrors(const clang::ASTContext& context);

Location locate(clang::SourceLocation place, const clang::SourceManager& sources, const Program& program);

// Whether `place` is in the program's text, or in a macro that is used there.
bool isInProgram(clang::SourceLocation place, const clang::SourceManager& sources);

}  // namespace kiln
