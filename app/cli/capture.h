// `capture`: runs a program under the capture layer, and writes its launches as presets.
#pragma once

#include "core/tools/capture/capture.h"

namespace kiln::cli {

struct CaptureFlags {
  CaptureSettings settings;
  std::vector<std::string> replacements;  // "NAME=FILE"
  std::vector<std::string> command;
};

// Returns the program's exit code, or 128 and the number of the signal that ended it.
int runCapture(const CaptureFlags& flags);

}  // namespace kiln::cli
