#include "core/run/session/planning.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/model/cuda_names.h"
#include "core/base/model/data_path.h"
#include "core/base/model/text.h"
#include "core/run/session/archives.h"
#include "core/run/session/lengthening.h"

namespace kiln {
namespace {

bool leavesKernelOpen(const Preset& preset) { return preset.passes.empty() && preset.kernel.empty(); }

void giveFiles(Preset& preset, const std::vector<std::string>& resources, const std::vector<std::string>& paths) {
  for (std::size_t i = 0; i < paths.size(); ++i) set(preset, Address::parse(resources.at(i)).with("file"), {paths[i]});
}

// The resources that can take an unnamed file, in order.
std::vector<std::string> freeInputsOf(const Binding& binding, const std::vector<std::string>& namedFiles) {
  std::vector<std::string> resources = binding.inputs;
  for (const PassBinding& pass : binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      const std::optional<SettingText>& file = argument.settings.file;
      const bool cameByName = file && file->where.file.empty() && std::ranges::count(namedFiles, file->text) > 0;
      if (cameByName) std::erase(resources, argument.resource);
    }
  }
  return resources;
}

// A matrix cannot be rescaled, so a plan that reads one has only its full size.
bool readsAMatrix(const Plan& plan) {
  return std::ranges::any_of(plan.resources, [&](const Resource& resource) {
    const bool hasFullSize = resource.shape.extent == plan.size;
    return hasFullSize && (resource.contents.asBytes || isMatrix(resource.contents.file, resource.shape));
  });
}

// Pictures that have the full size are scaled with it. Any other file, such as a table, stays as it is.
Preset resizedPreset(Preset preset, const Plan& full, const Extent& size) {
  preset.size = size;
  for (const Resource& resource : full.resources) {
    const bool isPictureFile = resource.shape.picture && !resource.contents.file.empty();
    if (isPictureFile && resource.shape.extent == full.size)
      set(preset, Address::parse(resource.name).with("size"), {"width,height"});
  }
  return preset;
}

// The steps of one `makePlan`.
class Planning {
public:
  Planning(const Code& code, Inputs& inputs, const DeviceInfo& device, const PlanOptions& options,
           const Deadline& deadline)
      : code_(code), inputs_(inputs), device_(device), options_(options), deadline_(deadline) {}

  Planned run(Preset preset) const {
    const std::string wanted = preset.kernel;
    const bool kernelHasGone = options_.editing && preset.passes.empty() && !wanted.empty() && !hasKernel(wanted);
    if (kernelHasGone) preset.kernel.clear();
    if (leavesKernelOpen(preset) && hasKernel(options_.preferredKernel)) preset.kernel = options_.preferredKernel;
    Diagnostics remarks;
    std::vector<std::string> paths;
    for (const std::string& path : options_.inputs.unnamed) {
      if (inputAt(path).members.empty() || !giveArchive(preset, path, remarks)) paths.push_back(path);
    }
    if (!paths.empty()) handOutInputs(preset, paths, remarks);

    Binding binding = bindPreset(preset);
    if (binding.plan && preset.passes.empty()) preset.kernel = binding.passes.at(0).kernel;
    if (binding.plan && kernelHasGone) {
      remarks.push_back({Severity::Warning, binding.passes.at(0).where,
                         fmt::format("There is no kernel '{}', so this one runs instead.", wanted)});
    }
    if (binding.plan && options_.rescale && !readsAMatrix(*binding.plan)) {
      Binding scaled = bindPreset(resizedPreset(preset, *binding.plan, options_.rescale(*binding.plan)));
      binding.plan = std::move(scaled.plan);
      binding.diagnostics = std::move(scaled.diagnostics);
    }
    checkSound(binding);
    binding.diagnostics.insert(binding.diagnostics.begin(), remarks.begin(), remarks.end());
    return {std::move(binding), std::move(preset)};
  }

private:
  const std::vector<Kernel>& kernels() const { return code_.units.at(0).analysis.kernels; }
  bool hasKernel(const std::string& name) const {
    const auto has = [&](const std::string& one) { return std::ranges::count(kernels(), one, &Kernel::name) > 0; };
    return has(name) ||
           (code_.units[0].isTranslated && (has(translatedNameOf(name)) || has(translatedNameOf(name) + "_")));
  }
  InputInfo inputAt(const std::string& path) const { return inputs_.info(path, deadline_); }

  Binding bindPreset(const Preset& preset) const {
    const auto lookUpInput = [this](const std::string& path) { return inputAt(path); };
    const auto checkStop = [this] {
      if (deadline_.stop.stop_requested()) throw Error(Fault::Cancelled, "Binding the arguments was stopped.");
    };
    Binding binding =
        kiln::bind(preset, code_.units, lookUpInput, device_, checkStop, code_.script ? &*code_.script : nullptr);
    lengthenOutputs(binding, preset.reached);
    return binding;
  }

  void checkSound(Binding& binding) const {
    if (!binding.plan || binding.plan->sound.empty()) return;
    try {
      inputs_.sound(binding.plan->sound, deadline_);
    } catch (const Error& error) {
      if (error.fault() != Fault::Input) throw;
      binding.diagnostics.push_back({Severity::Error, {}, error.what()});
      binding.plan.reset();
    }
  }

  // The first kernel that can be bound once it has the unnamed files, or none.
  std::string kernelForInputs(const Preset& preset, const std::vector<std::string>& paths) const {
    for (const Kernel& kernel : kernels()) {
      Preset trial = preset;
      trial.kernel = kernel.name;
      const std::vector<std::string> takers = bindPreset(trial).inputs;
      if (takers.size() < paths.size()) continue;
      giveFiles(trial, takers, paths);
      if (bindPreset(trial).plan) return kernel.name;
    }
    return {};
  }

  // Returns false for an archive of one array that bears no argument's name, which is then a file like any other.
  bool giveArchive(Preset& preset, const std::string& path, Diagnostics& remarks) const {
    const InputLookup lookUp = [this](const std::string& file) { return inputAt(file); };
    if (leavesKernelOpen(preset)) preset.kernel = kernelForArchive(kernels(), inputAt(path).members);
    return handOutArchive(preset, path, bindPreset(preset), lookUp, options_.inputs.named, remarks);
  }

  void handOutInputs(Preset& preset, const std::vector<std::string>& paths, Diagnostics& remarks) const {
    const std::vector<std::string>& named = options_.inputs.named;
    if (leavesKernelOpen(preset)) preset.kernel = kernelForInputs(preset, paths);
    const Binding binding = bindPreset(preset);
    if (binding.passes.empty()) return;

    const std::vector<std::string> takers = freeInputsOf(binding, named);
    if (takers.size() >= paths.size()) return giveFiles(preset, takers, paths);

    const std::string& pass = binding.passes[0].name;
    const ArrayShape shape = inputAt(paths[0]).shape;
    const bool isLonePicture = paths.size() == 1 && named.empty() && shape.picture;
    if (isLonePicture && !preset.size) {
      const std::string text = fmt::format("'{}' reads no image or buffer, so {} gives only the size.", pass, paths[0]);
      remarks.push_back({Severity::Warning, {}, text});
      preset.size = shape.extent;
      return;
    }
    const std::string read = takers.empty() ? "no other image or buffer" : "only " + joined(takers, ", ");
    throw Error(fmt::format("Nothing takes the input {}: '{}' reads {}.", paths[takers.size()], pass, read));
  }

  const Code& code_;
  Inputs& inputs_;
  const DeviceInfo& device_;
  const PlanOptions& options_;
  const Deadline& deadline_;
};

}  // namespace

Rescale scaledBy(double factor) {
  if (factor == 1) return {};
  return [factor](const Plan& full) {
    const auto scaled = [&](std::size_t side) { return static_cast<std::size_t>(std::ceil(side * factor)); };
    return Extent{scaled(full.size.width), scaled(full.size.height), full.size.depth};
  };
}

const Plan& Planned::planOrThrow() const {
  if (!plan) throw Error(Fault::Input, *firstError(diagnostics));
  return *plan;
}

Planned makePlan(Preset preset, const Code& code, Inputs& inputs, const DeviceInfo& device, const PlanOptions& options,
                 const Deadline& deadline) {
  return Planning(code, inputs, device, options, deadline).run(std::move(preset));
}

}  // namespace kiln
