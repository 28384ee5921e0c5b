// Finds the rows in a captured buffer, so that one which holds a picture is shown as one.
#pragma once

#include "core/base/journal/records.h"
#include "core/base/model/array.h"
#include "core/plan/inference/guesses.h"

namespace kiln {

struct PictureInBuffer {
  Extent extent;     // its last row may reach past the buffer
  int channels = 1;  // of a buffer of scalars
};

// Nothing for a list.
std::optional<PictureInBuffer> pictureIn(std::size_t argument, const journal::Captured& launch, const Kernel& kernel,
                                         const Guesses& guesses);

}  // namespace kiln
