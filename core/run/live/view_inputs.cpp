#include "core/run/live/view_inputs.h"

namespace kiln {

std::vector<ViewInput> inputsOfView(const Plan& plan, const std::string& name, const View& view) {
  if (plan.find(name) == nullptr) return {};
  std::vector<ViewInput> inputs{{name, &RawValues::array}};
  switch (view.mode) {
    case ViewMode::Automatic:
    case ViewMode::Table:
    case ViewMode::Plot:
    case ViewMode::Volume: break;
    case ViewMode::Mesh:
      inputs.push_back({view.indices, &RawValues::indices});
      inputs.push_back({view.normals, &RawValues::normals});
      [[fallthrough]];
    case ViewMode::Points: inputs.push_back({view.colors, &RawValues::colors}); break;
  }
  std::erase_if(inputs, [&](const ViewInput& input) { return plan.find(input.resource) == nullptr; });
  return inputs;
}

}  // namespace kiln
