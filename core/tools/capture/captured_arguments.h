// Gives a preset the values of a captured launch, and files with the contents of its memory before and after.
#pragma once

#include "core/base/journal/spool.h"
#include "core/base/model/preset.h"
#include "core/base/model/signature.h"
#include "core/tools/capture/capture_folder.h"

namespace kiln {

struct CapturedLaunch {
  journal::Captured before;
  std::optional<journal::Completed> after;  // missing if the launch never ended
  bool wasRefused = false;
};

// Moves the contents out of the spool, into a folder whose name starts with `stem`. Throws for an argument that no
// preset can hold.
void addCapturedArguments(Preset& preset, const CapturedLaunch& launch, const Kernel& kernel, const std::string& stem,
                          const journal::Spool& spool, CaptureFolder& folder, Diagnostics& notes);

}  // namespace kiln
