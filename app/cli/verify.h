// kiln-cli verify: runs each file, and holds its outputs against their `expect` and `reference`.
#pragma once

#include "app/cli/measuring.h"

namespace kiln::cli {

struct VerifyFlags : MeasureFlags {
  std::vector<std::string> files;
  std::string junit;
};

Exit runVerify(const JobFlags& flags, const VerifyFlags& verify);

}  // namespace kiln::cli
