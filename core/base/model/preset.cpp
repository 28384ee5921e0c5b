#include "core/base/model/preset.h"

#include <algorithm>
#include <array>

#include "core/base/model/data_path.h"
#include "core/base/model/error.h"
#include "core/base/model/text.h"

namespace kiln {
namespace {

std::string canonicalPath(std::string_view path) {
  constexpr std::string_view kValue = ".value";
  while (path.ends_with(kValue)) path.remove_suffix(kValue.size());
  return std::string(path);
}

bool hasKeysOf(const Assignments& assignments, const std::string& name) {
  const std::string prefix = name + '.';
  const auto next = assignments.lower_bound(prefix);
  return next != assignments.end() && next->first.starts_with(prefix);
}

// Several passes may bear one label.
std::vector<Assignments*> argsOfPasses(Preset& preset, const std::string& label) {
  std::vector<Assignments*> found;
  std::vector<std::string> labels;
  forEachPass(preset.passes, [&](Pass& pass) {
    labels.push_back(pass.label());
    if (pass.label() == label) found.push_back(&pass.args);
  });
  if (found.empty()) throw Error("There is no pass '" + label + "'." + suggestion(label, labels));
  return found;
}

// A number has a value or keyframes, so the newer of the two ends the other.
void endTheOtherMotion(Preset& preset, const Address& address) {
  const std::string path = canonicalPath(address.path());
  constexpr std::string_view kKeyframes = ".keyframes";
  const bool setsKeyframes = path.ends_with(kKeyframes);
  Address other =
      Address::parse(setsKeyframes ? path.substr(0, path.size() - kKeyframes.size()) : path + std::string(kKeyframes));
  other.pass = address.pass;
  unset(preset, other);
}

// A lone kernel has no passes to tell apart, so there an address's pass is ignored.
bool picksPass(const Preset& preset, const Address& address) { return address.pass && !preset.passes.empty(); }

void collectSources(const std::vector<Pass>& passes, const Source& inherited, std::vector<Source>& sources) {
  for (const Pass& pass : passes) {
    const Source& source = pass.source.empty() ? inherited : pass.source;
    collectSources(pass.passes, source, sources);
    const bool listed = std::ranges::any_of(sources, [&](const Source& other) { return other.path == source.path; });
    if (!listed && !source.empty()) sources.push_back(source);
  }
}

}  // namespace

void unassign(Assignments& assignments, std::string_view path) {
  const std::string canonical = canonicalPath(path);
  assignments.erase(canonical);
  // Memory starts with only one of these.
  constexpr std::array<std::string_view, 3> kContentKeys{".file", ".values", ".fill"};
  const bool givesContents =
      std::ranges::any_of(kContentKeys, [&](std::string_view key) { return canonical.ends_with(key); });
  if (!givesContents) return;
  const std::string owner = canonical.substr(0, canonical.rfind('.'));
  for (const std::string_view key : kContentKeys) assignments.erase(owner + std::string(key));
}

bool isFilePath(std::string_view assignment, std::string_view text) {
  if (text.empty() || text.starts_with(kBuiltInPrefix)) return false;
  if (assignment.ends_with(".file")) return true;
  // A struct's field may be called "reference" too, and its value is a number or an expression.
  const std::string path(text);
  return assignment.ends_with(".reference") && (holdsNumbers(path) || hasPictureExtension(path));
}

void assign(Assignments& assignments, std::string_view path, SettingText said) {
  unassign(assignments, path);
  assignments[canonicalPath(path)] = std::move(said);
}

void set(Preset& preset, const Address& address, const SettingText& said) {
  const std::string path = address.path();
  endTheOtherMotion(preset, address);
  if (picksPass(preset, address)) {
    for (Assignments* args : argsOfPasses(preset, *address.pass)) assign(*args, path, said);
    return;
  }
  unset(preset, address);
  const bool describesResource = !address.key.empty() && hasKeysOf(preset.resources, address.name);
  assign(describesResource ? preset.resources : preset.args, path, said);
}

void unset(Preset& preset, const Address& address) {
  const std::string path = address.path();
  if (picksPass(preset, address)) {
    for (Assignments* args : argsOfPasses(preset, *address.pass)) unassign(*args, path);
    return;
  }
  forEachPass(preset.passes, [&](Pass& pass) { unassign(pass.args, path); });
  unassign(preset.resources, path);
  unassign(preset.args, path);
}

void setDefine(Preset& preset, const std::string& name, const std::string& value) {
  preset.defines[name] = value;
  for (auto& [device, tuning] : preset.devices) tuning.defines.erase(name);
}

void switchKernel(Preset& preset, const std::string& kernel) {
  if (kernel == preset.kernel) return;
  const Pass leaving{.global = preset.global,
                     .local = preset.local,
                     .offset = preset.offset,
                     .roundUp = preset.roundUp,
                     .args = preset.args};
  if (!preset.kernel.empty() && leaving != Pass{}) preset.kernels[preset.kernel] = leaving;

  Pass coming;
  if (const auto kept = preset.kernels.extract(kernel)) {
    coming = kept.mapped();
  } else {
    coming.args = leaving.args;
    std::erase_if(coming.args, [](const auto& entry) { return !entry.first.ends_with(".file"); });
  }
  preset.kernel = kernel;
  preset.global = coming.global;
  preset.local = coming.local;
  preset.offset = coming.offset;
  preset.roundUp = coming.roundUp;
  preset.args = coming.args;
  preset.show.clear();
}

void set(Preset& preset, std::string_view address, const SettingText& said) {
  set(preset, Address::parse(address), said);
}

void unset(Preset& preset, std::string_view address) { unset(preset, Address::parse(address)); }

std::vector<Source> sourcesOf(const Preset& preset) {
  std::vector<Source> sources;
  if (!preset.source.empty()) sources.push_back(preset.source);
  collectSources(preset.passes, preset.source, sources);
  return sources;
}

}  // namespace kiln
