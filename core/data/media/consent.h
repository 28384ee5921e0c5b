// The microphone and the camera stay shut until the user agrees, so that no preset can open them unasked.
#pragma once

#include <string>
#include <string_view>

namespace kiln {

bool needsConsent(std::string_view source);
// For the rest of this process's life.
void giveConsent(std::string_view source);
// Throws, saying how to agree, if it is still needed.
void checkConsent(std::string_view source);

}  // namespace kiln
