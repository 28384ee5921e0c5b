// The requests that kiln-analyzer answers.
#pragma once

#include "core/ipc/protocol.h"
#include "core/model/device.h"
#include "core/model/program.h"
#include "core/model/signature.h"

namespace kiln {

struct AnalyzeProgram {
  using Reply = Analysis;
  Program program;
  DeviceInfo device;
};

// The program as optimised LLVM IR, in text.
struct EmitIr {
  using Reply = std::string;
  Program program;
  DeviceInfo device;
};

using AnalyzerRequest = std::variant<AnalyzeProgram, EmitIr>;
using AnalyzerReply = std::variant<Failure, Analysis, std::string>;

}  // namespace kiln
