// kiln-cli bench: times a file on some devices, or against another version, and checks that the outputs agree.
#pragma once

#include "app/cli/measuring.h"

namespace kiln::cli {

struct BenchFlags : MeasureFlags {
  std::vector<std::string> sweeps;
  std::optional<double> mostRatio;
  std::string csv;
};

Exit runBench(const JobFlags& flags, const BenchFlags& bench);

}  // namespace kiln::cli
