// A CUDA program in OpenCL C.
#pragma once

#include <array>
#include <map>
#include <string>

#include "core/base/model/program.h"

namespace kiln {

// What the host code's first launch of a kernel says, as far as that is constant.
struct HostLaunch {
  std::vector<std::size_t> block;        // three sides, or none
  std::map<std::string, double> values;  // by argument
};

struct Translation {
  Program program;  // its lines lead back to the CUDA files
  Diagnostics diagnostics;
  std::map<std::string, std::string> spellings;  // what the user called each name that OpenCL reserves
  // By kernel: the sides of its block that indices such as "blockIdx.x * 32 + threadIdx.x" take for granted, else 0.
  std::map<std::string, std::array<std::size_t, 3>> blocks;
  std::vector<std::string> missingDefines;
  std::map<std::string, double> macroValues;   // as in Analysis, by the rules of CUDA
  std::map<std::string, HostLaunch> launches;  // by the user's name for the kernel
};

// What stands for CUDA that has errors: a program that no driver builds.
inline Program untranslated(const Program& cuda) {
  return {"#error The CUDA source has errors.\n", "", {{1, cuda.locate(0, 0).file, 0}}};
}

}  // namespace kiln
