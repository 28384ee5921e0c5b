#include "core/run/session/lengthening.h"

#include <algorithm>

namespace kiln {

const ArgumentBinding* outputSizedByKiln(const Binding& binding, const std::string& name) {
  if (binding.passes.size() != 1) return nullptr;
  const std::vector<ArgumentBinding>& arguments = binding.passes[0].arguments;
  const auto argument = std::ranges::find(arguments, name, &ArgumentBinding::name);
  if (argument == arguments.end() || argument->role != Role::Output || argument->kind != ArgumentKind::Buffer)
    return nullptr;
  const Settings& said = argument->settings;
  return said.hasContents() || said.size || said.count ? nullptr : &*argument;
}

void lengthenOutputs(Binding& binding, const Reached& reached) {
  for (const auto& [name, elements] : reached.elements) {
    const ArgumentBinding* argument = outputSizedByKiln(binding, name);
    if (argument == nullptr || !binding.plan) continue;
    Resource& resource = *std::ranges::find(binding.plan->resources, argument->resource, &Resource::name);
    const Element& element = argument->element;
    if (resource.shape.extent.count() * resource.stored.size >= elements * element.size) continue;
    resource.stored = element;
    resource.shape = {element.isStruct() ? element : Element::tight(element.scalar, element.lanes), {elements}, false};
    resource.transposed = false;
    resource.fingerprint += elements;
  }
}

}  // namespace kiln
