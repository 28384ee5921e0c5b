// After an error, Clang's tree has holes. This tells which kernels they may be in.
#pragma once

namespace clang {
class FunctionDecl;
}

namespace kiln {

// False only if every error lies in the body of a function that `kernel` never calls.
bool mayHaveHoles(const clang::FunctionDecl& kernel);

}  // namespace kiln
