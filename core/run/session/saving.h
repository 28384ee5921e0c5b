// Writes a plan's resources to a file, in the form that its extension calls for.
#pragma once

#include "core/base/files/guard.h"
#include "core/base/model/plan.h"

namespace kiln {

// `shown`, and then the plan's other outputs.
std::vector<std::string> outputsWith(const std::string& shown, const Plan& plan);

// An .npz archive takes every output. Any other file takes only `shown`.
std::vector<std::string> resourcesSavedTo(const std::string& path, const Plan& plan, const std::string& shown);

// A raw file gets the device's own bytes, with their padding and order. Returns notes for the user.
std::vector<std::string> saveResources(const std::string& path, const Plan& plan, const NamedArrays& values,
                                       bool sixteenBits, const FilesRead& reads);

}  // namespace kiln
