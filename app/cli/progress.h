// One line on a terminal that says how far a long command has come. Into a file or a pipe, nothing is written.
#pragma once

#include <string>

namespace kiln::cli {

// It stays silent for the first second.
void showProgress(double fraction, const std::string& doing);
// Before anything else is printed.
void eraseProgress();

}  // namespace kiln::cli
