// The requests that kiln-analyzer answers. Analyzer fills in their `macros`.
#pragma once

#include "core/base/ipc/protocol.h"
#include "core/base/model/assistance.h"
#include "core/base/model/device.h"
#include "core/base/model/driver_macros.h"
#include "core/base/model/guarded_program.h"
#include "core/base/model/program.h"
#include "core/base/model/program_map.h"
#include "core/base/model/signature.h"
#include "core/base/model/traced_program.h"
#include "core/base/model/translation.h"

namespace kiln {

struct AnalyzeProgram {
  using Reply = Analysis;
  Program program;
  DeviceInfo device;
  DriverMacros macros;
};

// The program as optimised LLVM IR, in text.
struct EmitIr {
  using Reply = std::string;
  Program program;
  DeviceInfo device;
  DriverMacros macros;
};

// These two give an assembler's text, as core/code/assembly/assembly.h describes it.
struct CompileForAmd {
  using Reply = std::string;
  Program program;
  DeviceInfo device;
  std::string processor;
  std::string builtIns;
  DriverMacros macros;
};

struct Disassemble {
  using Reply = std::string;
  Blob file;
};

struct MapProgram {
  using Reply = ProgramMap;
  Program program;
  DeviceInfo device;
  bool withVariables = false;
  DriverMacros macros;
};

struct GuardProgram {
  using Reply = GuardedProgram;
  Program program;
  DeviceInfo device;
  std::vector<std::string> kernels;
  GuardAim aim = GuardAim::Faults;
  DriverMacros macros;
};

struct TraceProgram {
  using Reply = TracedProgram;
  Program program;
  DeviceInfo device;
  std::vector<std::string> kernels;
  TraceAim aim = TraceAim::Costs;
  std::vector<Breakpoint> breakpoints;
  DriverMacros macros;
};

struct ListSymbols {
  using Reply = std::vector<Symbol>;
  Program program;
  DeviceInfo device;
  std::size_t offset = 0;
  DriverMacros macros;
};

struct ListFixes {
  using Reply = std::vector<Fix>;
  Program program;
  DeviceInfo device;
  DriverMacros macros;
};

struct FormatText {
  using Reply = std::vector<TextEdit>;
  std::string text;
  std::string path;
};

struct TranslateCuda {
  using Reply = Translation;
  Program program;
  WantedKernels wanted;
};

using AnalyzerRequest = std::variant<AnalyzeProgram, EmitIr, MapProgram, GuardProgram, ListSymbols, ListFixes,
                                     FormatText, TranslateCuda, TraceProgram, CompileForAmd, Disassemble>;
using AnalyzerReply = std::variant<Failure, Analysis, std::string, ProgramMap, GuardedProgram, std::vector<Symbol>,
                                   std::vector<Fix>, std::vector<TextEdit>, Translation, TracedProgram>;

}  // namespace kiln
