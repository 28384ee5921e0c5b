#include "app/cli/outputs.h"

#include <algorithm>
#include <filesystem>

#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/base/model/data_path.h"
#include "core/code/preset/preset_file.h"
#include "core/code/preset/preset_kind.h"
#include "core/data/media/plan_files.h"
#include "core/data/media/video.h"

namespace kiln::cli {

std::vector<std::string> filesReadBy(const JobFlags& flags, const Plan& plan) {
  std::vector<std::string> files = kiln::filesReadBy(plan);
  files.push_back(flags.file);
  // An input that gives only the size is in no plan.
  for (const std::string& input : inputFilesOf(flags).unnamed) {
    files.push_back(splitDataPath(input).file);
    std::ranges::copy(numberedImages(input), std::back_inserter(files));
  }
  return files;
}

PresetOutput::PresetOutput(const JobFlags& flags, std::string path) : flags_(flags), path_(std::move(path)) {
  if (extensionOf(path_) != ".kiln") {
    throw Error("A preset's name must end in .kiln, so " + path_ + " is left as it is.");
  }
  if (extensionOf(flags.file) != ".kiln") return;
  original_ = readFile(flags.file);
  std::error_code missing;
  inPlace_ = std::filesystem::equivalent(flags.file, path_, missing);
  if (inPlace_ && !flags.kernel.empty() && !parsePreset(original_, flags.file).passes.empty()) {
    throw Error("-k runs one kernel alone, so saving over " + path_ + " would lose its passes. Choose another name.");
  }
}

Guard PresetOutput::guardFor(const Plan& plan) const {
  if (inPlace_) return {.lastRead = original_};
  return {FilesRead(filesReadBy(flags_, plan)), presetKind()};
}

void PresetOutput::check(const Preset& preset, const Plan& plan) const {
  checkOutput(path_, guardFor(plan));
  formatPreset(preset, path_, original_);  // it throws for what a preset cannot hold
}

void PresetOutput::save(const Preset& preset, const Plan& plan) const {
  writeFile(path_, formatPreset(preset, path_, original_), guardFor(plan));
}

}  // namespace kiln::cli
