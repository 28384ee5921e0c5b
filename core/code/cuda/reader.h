// Runs Clang over CUDA text, with Kiln's headers in place of the toolkit's.
#pragma once

#include <functional>

#include "core/code/cuda/text.h"

namespace clang {
class Sema;
}

namespace kiln::cuda {

// Fills in the tokens, the comments and the missing headers.
void preprocess(Text& text, const std::string& headerFolder);

// Parses the device code, and then `questions`, whose errors count for nothing. `instantiate` may instantiate more.
// The findings and the macros' values are filled in before `visit` runs.
void parse(Text& text, const std::string& questions, const std::string& headerFolder,
           const std::function<void(clang::Sema&)>& instantiate, const std::function<void(clang::Sema&)>& visit);

}  // namespace kiln::cuda
