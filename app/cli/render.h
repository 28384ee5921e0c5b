// kiln-cli render: runs frames, and writes what they show.
#pragma once

#include "app/cli/job.h"

namespace kiln::cli {

struct RenderFlags {
  std::string output;
  std::string show;
  std::string watch;
  std::string watchPass;
  std::uint32_t visit = 0;
  std::string savePreset;
  bool embed = false;
  bool sixteenBits = false;
};

Exit runRender(const JobFlags& flags, const RenderFlags& render);

}  // namespace kiln::cli
