// Writes a document's files. Each function returns the work as it then is, and throws if a file cannot be written.
#pragma once

#include "app/gui/document/document.h"

namespace kiln::gui {

// Whether it has files of its own to be saved to.
bool canSaveInPlace(const Work& work);
Work saveInPlace(Work work);

// The code of a lone source, as a .cl or .cu file.
Work saveAsSource(Work work, const std::string& path);
// Code that has no file of its own, or only a shipped one, gets a new file beside the preset.
Work saveAsLinked(Work work, const std::string& path);
Work saveAsEmbedded(Work work, const std::string& path);

}  // namespace kiln::gui
