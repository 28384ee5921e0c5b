#include "tests/user/footprint.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace kiln::gui {
namespace {

double residentMiB(int process) {
  double size = 0;
  double pages = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> size >> pages;
  return pages * getpagesize() / (1 << 20);
}

}  // namespace

Footprint footprint() {
  namespace fs = std::filesystem;
  Footprint found{.descriptors = static_cast<int>(std::distance(fs::directory_iterator("/proc/self/fd"), {})),
                  .ownMiB = residentMiB(getpid())};
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    int process = 0;
    int parent = 0;
    std::string name;
    std::string state;
    std::ifstream(entry.path() / "stat") >> process >> name >> state >> parent;
    if (parent != getpid()) continue;
    found.helpers.push_back(process);
    found.helpersMiB += residentMiB(process);
  }
  return found;
}

}  // namespace kiln::gui
