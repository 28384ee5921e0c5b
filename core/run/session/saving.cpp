#include "core/run/session/saving.h"

#include "core/base/model/data_path.h"
#include "core/data/layout/layout.h"
#include "core/data/media/media.h"

namespace kiln {

std::vector<std::string> outputsWith(const std::string& shown, const Plan& plan) {
  std::vector<std::string> names{shown};
  for (const Output& output : plan.outputs) {
    if (output.resource != shown) names.push_back(output.resource);
  }
  return names;
}

std::vector<std::string> resourcesSavedTo(const std::string& path, const Plan& plan, const std::string& shown) {
  return dataKindOf(path) == DataKind::Archive ? outputsWith(shown, plan) : std::vector{shown};
}

std::vector<std::string> saveResources(const std::string& path, const Plan& plan, const NamedArrays& values,
                                       bool sixteenBits, const FilesRead& reads) {
  if (dataKindOf(path) == DataKind::Archive) {
    writeArchive(path, values, reads);
    return {};
  }
  const auto& [name, array] = values.front();
  const Resource* resource = plan.find(name);
  if (dataKindOf(path) != DataKind::Raw || resource == nullptr) return writeArray(path, array, sixteenBits, reads);
  const ArrayShape bytes{Element::tight(Scalar::UChar), {resource->byteCount()}, false};
  return writeArray(path, {bytes, toDevice(*resource, array)}, false, reads);
}

}  // namespace kiln
