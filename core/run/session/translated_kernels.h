// Puts back into the analysis of a translation what only the CUDA that it came from could tell.
#pragma once

#include "core/base/model/signature.h"
#include "core/base/model/translation.h"

namespace kiln {

Analysis inTermsOfSource(Analysis analysis, const Translation& translation);

}  // namespace kiln
