#include "core/data/media/plan_files.h"

#include <set>

#include "core/base/model/data_path.h"
#include "core/data/media/video.h"

namespace kiln {

std::vector<std::string> filesReadBy(const Plan& plan) {
  std::set<std::string> files;
  for (const Program& program : plan.programs) {
    for (const LineSpan& span : program.spans) files.insert(span.file);
  }
  if (plan.script) files.insert(plan.script->source.path);
  if (!plan.sound.empty()) files.insert(plan.sound);
  for (const Resource& resource : plan.resources) {
    const std::string& input = resource.contents.file;
    if (input.empty()) continue;
    files.insert(splitDataPath(input).file);
    for (const std::string& image : numberedImages(input)) files.insert(image);
  }
  for (const Output& output : plan.outputs) {
    if (!output.reference.empty()) files.insert(splitDataPath(output.reference).file);
  }
  return {files.begin(), files.end()};
}

}  // namespace kiln
