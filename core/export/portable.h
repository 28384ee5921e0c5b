// Gathers a preset with its sources, headers and inputs into one folder that opens anywhere.
#pragma once

#include "core/session/engine.h"

namespace kiln {

struct Portable {
  std::string preset;    // the path of the new .kiln file
  Diagnostics warnings;  // about inputs that do not exist
};

// `file` is what `preset` was opened from: it gives the new preset its name and, if it is one, its comments.
// The code need not build. The folder is written as `Folder::writeTo` does.
Portable savePortable(Preset preset, const std::string& file, const OpenTexts& open, const std::string& folder,
                      Engine& engine, const Patience& patience);

}  // namespace kiln
