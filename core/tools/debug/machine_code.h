// The instructions that a plan's kernels become, on their own device or on a GPU that is not here.
#pragma once

#include "core/tools/debug/figures.h"

namespace kiln {

// The target that stands for the device in use. Any other is an AMD processor, such as gfx1030.
constexpr std::string_view kOwnDevice = "device";

struct CodeLine {
  std::string text;
  Location where;  // line 0 if it comes from none of the user's
  bool isInstruction = false;
};

// What one kernel takes of an AMD GPU.
struct AmdUse {
  std::string kernel;
  std::size_t vectorRegisters = 0;
  std::size_t scalarRegisters = 0;
  std::size_t scratchBytes = 0;  // for each work-item
  std::size_t spills = 0;        // instructions that put a register there
  std::size_t localBytes = 0;
  std::size_t occupancy = 0;  // waves on each SIMD unit
};

enum class MachineForm { Processor, Ptx, Amd };

struct MachineCode {
  MachineForm form = MachineForm::Processor;
  std::string origin;  // a sentence on whose code it is
  std::vector<CodeLine> lines;
  std::vector<AmdUse> uses;

  bool isDrivers() const { return form != MachineForm::Amd; }
};

// Throws an Error that says why, if there is none. On a processor it runs a frame, so that the driver makes the code
// for the real work-group size, and replaces what `engine` had loaded.
MachineCode machineCodeOf(const Plan& plan, const std::string& target, Engine& engine, const Deadline& deadline);

Figures figuresOf(const AmdUse& use, const std::string& target);

}  // namespace kiln
