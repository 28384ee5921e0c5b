// kiln-cli export: writes a standalone program, or a portable copy of the preset.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

struct ExportFlags {
  std::string to;  // c, cpp, python or portable
  std::string folder;
  std::string show;
};

Exit runExport(const JobFlags& flags, const ExportFlags& wanted);

}  // namespace kiln::cli
