// A source in any language on its way through kiln-analyzer, which translates it to OpenCL C if need be.
#pragma once

#include "core/base/model/preset.h"
#include "core/run/session/analyzer.h"

namespace kiln {

struct AnalyzedProgram {
  Program program;    // in OpenCL C
  Analysis analysis;  // its diagnostics and its arguments' names are those of the user's text
};

// `kernels` are those that the preset names.
AnalyzedProgram translateAndAnalyze(Program source, Language language, const std::vector<std::string>& kernels,
                                    const DeviceInfo& device, Analyzer& analyzer, const Deadline& deadline);

}  // namespace kiln
