// Remembers each kernel's program and the arguments that it has been given.
#pragma once

#include "app/layer/programs.h"

namespace kiln::layer {

struct KernelArgument {
  journal::Argument passed;
  cl_mem memory = nullptr;
  bool isSharedPointer = false;  // into shared virtual memory; `passed.bytes` holds the address
};

// OpenCL lets only one thread at a time set a kernel's arguments, so this has no lock.
struct KernelFacts {
  std::string name;
  std::shared_ptr<const BuiltProgram> program;
  std::vector<KernelArgument> arguments;
  bool followsSharedPointers = false;
};

// Null for what is no kernel.
std::shared_ptr<KernelFacts> factsOfKernel(cl_kernel kernel);

// Gives `kernel` the same arguments. Returns the first error.
cl_int passArguments(const KernelFacts& facts, cl_kernel kernel);

void hookKernels(cl_icd_dispatch& own);

}  // namespace kiln::layer
