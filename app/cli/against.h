// The other side of --against, for bench and tune.
#pragma once

#include "app/cli/measuring.h"
#include "core/base/files/guard.h"

namespace kiln::cli {

// The flags for FILE, and for the other code if --against names some. If it names a file of values, that goes into
// `method` as the reference.
std::vector<JobFlags> sidesOf(const JobFlags& flags, const std::string& against, Method& method);

Trial prepareSide(Benchmark& benchmark, const JobFlags& side, const Candidate& candidate,
                  const std::string& preferredKernel, const Method& method);

// What the command line says of a name is an error only if no trial has the name. Throws Reported.
void refuseStrays(const std::vector<Trial>& trials);

// All that `trials` have read, which no report may replace.
FilesRead filesReadBy(const JobFlags& flags, const std::string& against, const std::vector<Trial>& trials);

}  // namespace kiln::cli
