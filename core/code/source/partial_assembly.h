// Assembles a source for another program to build, with that program's own include folders.
#pragma once

#include "core/code/source/assemble.h"

namespace kiln {

// As `assemble`, but an #include whose header is not found stays as it is.
Assembly assembleAsFarAsFound(const Source& source, const BuildSettings& settings, const OpenTexts& open = {});

}  // namespace kiln
