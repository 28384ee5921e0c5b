// kiln-cli tune: sweeps local sizes and defines on one device.
#pragma once

#include "app/cli/measuring.h"

namespace kiln::cli {

struct TuneFlags : MeasureFlags {
  std::vector<std::string> varied;
  std::vector<std::string> restrictions;
  std::size_t mostVariants = 0;
  std::string t4;
  std::string pass;
  std::string savePreset;
};

Exit runTune(const JobFlags& flags, const TuneFlags& tuning);

}  // namespace kiln::cli
