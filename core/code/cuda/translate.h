// Translates CUDA into OpenCL C 1.2, from Clang's tree of it. Each kernel is translated with only what it uses, and
// what cannot be made right is an error on its line.
#pragma once

#include "core/base/model/translation.h"

namespace kiln {

// `headerFolder` holds the files of resources/cuda.
Translation translateCuda(const Program& cuda, const WantedKernels& wanted, const std::string& headerFolder);

}  // namespace kiln
