// A CUDA program in OpenCL C.
#pragma once

#include <array>
#include <map>
#include <string>

#include "core/base/model/program.h"

namespace kiln {

// What the host code's first launch of a kernel says, as far as that is constant.
struct HostLaunch {
  std::vector<std::size_t> grid;  // three sides, or none
  std::vector<std::size_t> block;
  std::size_t sharedBytes = 0;
  std::map<std::string, double> values;           // by argument
  std::map<std::string, std::size_t> bytes;       // that are allocated for each argument
  std::map<std::string, std::size_t> capacities;  // the elements of each __constant__ array
};

struct TranslatedKernel {
  // The sides of its block that indices such as "blockIdx.x * 32 + threadIdx.x" take for granted, else 0.
  std::array<std::size_t, 3> assumedBlock{};
  HostLaunch host;
  int dimensions = 1;  // of the indices that the user's own code reads
  bool usesWarps = false;
  bool hasLanes = false;  // in `unmasked`, its last local array is the translation's own, with `kLaneSlots` elements
};

// One for each thread of the largest block, and one for a count.
constexpr std::size_t kLaneSlots = 1025;

// The kernels that a preset names. Only their errors stop a program.
struct WantedKernels {
  std::vector<std::string> names;  // as -k takes them: "scale", or "scale<float, 4>"
  bool only = false;               // the others are left out even if they translate
};

struct Translation {
  Program program;  // its lines lead back to the CUDA files
  // The same without the masks that lead all threads to each barrier. It must not run, but its indices are plain to
  // see.
  Program unmasked;
  Diagnostics diagnostics;
  std::map<std::string, std::string> spellings;     // what the user called each name that OpenCL reserves
  std::map<std::string, TranslatedKernel> kernels;  // by their names in `program`
  std::map<std::string, double> macroValues;        // as in Analysis, by the rules of CUDA
  std::vector<std::string> missingDefines;
};

// What stands for CUDA that has errors: a program that no driver builds.
inline Program untranslated(const Program& cuda) {
  return {"#error The CUDA source has errors.\n", "", {{1, cuda.locate(0, 0).file, 0}}};
}

}  // namespace kiln
