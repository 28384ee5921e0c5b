// Gives the arrays of an .npz archive to the arguments that bear their names.
#pragma once

#include "core/plan/binding/binding.h"

namespace kiln {

// The first of those that take the most of `members`. Empty if none takes any.
std::string kernelForArchive(const std::vector<Kernel>& kernels, const std::vector<std::string>& members);

// An array becomes the file of an image or a buffer, and a single number the value of a number. What has a value
// already, or one of `namedFiles`, keeps it. Returns false, having changed nothing, for a lone array that bears no
// argument's name. Throws if there are several, and none does.
bool handOutArchive(Preset& preset, const std::string& path, const Binding& binding, const InputLookup& inputs,
                    const std::vector<std::string>& namedFiles, Diagnostics& remarks);

}  // namespace kiln
