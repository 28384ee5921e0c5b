// Writes the source of a captured program, with its headers, and says how Kiln is to build it.
#pragma once

#include "core/base/journal/records.h"
#include "core/base/model/preset.h"
#include "core/tools/capture/capture_folder.h"

namespace kiln {

// A preset that has only its source, options and include folders. The files' names start with `stem`.
Preset writeCapturedCode(const journal::ProgramSource& source, const std::string& stem, CaptureFolder& folder,
                         Diagnostics& notes);

}  // namespace kiln
