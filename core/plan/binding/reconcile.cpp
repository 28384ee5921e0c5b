// Where Clang and the driver disagree on a signature, the driver's is the one that a launch must meet.
#include <map>
#include <set>

#include "core/base/model/text.h"
#include "core/plan/binding/binding.h"

namespace kiln {
namespace {

Argument argumentFrom(const DriverArgument& reported) {
  Argument argument{reported.name, reported.type, ArgumentKind::Unsupported};
  argument.readOnly = reported.readOnly;
  argument.writeOnly = reported.writeOnly;
  argument.constantSpace = reported.space == AddressSpace::Constant;
  std::string type = reported.type;
  const bool isPointer = std::erase(type, '*') > 0;
  if (type == "sampler_t") {
    argument.kind = ArgumentKind::Sampler;
  } else if (type == "image2d_t" || type == "image3d_t") {
    argument.kind = ArgumentKind::Image;
    argument.storage = type == "image2d_t" ? Storage::Image2d : Storage::Image3d;
  } else if (const auto element = elementNamed(trimmed(type))) {
    const ArgumentKind pointee = reported.space == AddressSpace::Local ? ArgumentKind::Local : ArgumentKind::Buffer;
    argument.element = *element;
    argument.kind = isPointer ? pointee : ArgumentKind::Value;
  }
  return argument;
}

// The driver names a typedef or a struct without saying what it is, and then contradicts nothing.
bool contradicts(const Argument& reported, const Argument& read) {
  if (reported.kind == ArgumentKind::Unsupported) return false;
  const bool hasElement = reported.kind != ArgumentKind::Image && reported.kind != ArgumentKind::Sampler;
  return reported.kind != read.kind || (hasElement && reported.element != read.element);
}

void reconcileKernel(Kernel& kernel, const DriverKernel& built) {
  if (kernel.arguments.size() != built.arguments.size()) {
    kernel.arguments.assign(built.arguments.size(), {.kind = ArgumentKind::Unsupported});
    kernel.bodyKnown = false;
    kernel.indices = kernel.coordinates = {};
  }
  for (std::size_t i = 0; i < built.arguments.size(); ++i) {
    Argument& read = kernel.arguments[i];
    Argument reported = argumentFrom(built.arguments[i]);
    if (read.kind != ArgumentKind::Unsupported && !contradicts(reported, read)) continue;
    reported.annotations = read.annotations;
    reported.where = read.where;
    // Strides are in bytes, so they go with the old type. Whether and where it is touched still holds.
    reported.usage = read.usage;
    reported.usage.accessedAs.reset();
    reported.usage.pixelStride.reset();
    reported.usage.rowStride.reset();
    read = reported;
    kernel.indices = kernel.coordinates = {};
  }
}

}  // namespace

void reconcile(std::vector<Kernel>& kernels, const std::vector<DriverKernel>& driver) {
  std::map<std::string, const DriverKernel*> built;
  for (const DriverKernel& kernel : driver) built.emplace(kernel.name, &kernel);
  std::erase_if(kernels, [&](const Kernel& kernel) { return !built.contains(kernel.name); });
  std::set<std::string> read;
  for (const Kernel& kernel : kernels) read.insert(kernel.name);
  for (const DriverKernel& kernel : driver) {
    if (!read.contains(kernel.name)) kernels.push_back({.name = kernel.name, .bodyKnown = false});
  }
  for (Kernel& kernel : kernels) reconcileKernel(kernel, *built.at(kernel.name));
}

}  // namespace kiln
