#include "core/tools/capture/replacing.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/files/files.h"
#include "core/base/model/error.h"
#include "core/base/model/text.h"
#include "core/code/preset/preset_file.h"
#include "core/code/source/build_log.h"
#include "core/code/source/partial_assembly.h"

namespace kiln {
namespace {

// Empty unless each side is a plain number, or a define that is one.
journal::Sizes plainSizesOf(const RangeText& range, const Defines& defines) {
  journal::Sizes sizes;
  for (const std::string& side : range) {
    const std::optional<double> number = parseNumber(defines.contains(side) ? defines.at(side) : side);
    if (!number || *number < 1) return {};
    sizes.push_back(static_cast<std::size_t>(*number));
  }
  return sizes;
}

// The program may have given them on its command line.
void undefineFirst(Program& program, const Defines& defines, const std::string& file) {
  if (defines.empty()) return;
  for (const auto& [name, value] : defines) program.text.insert(0, "#undef " + name.substr(0, name.find('(')) + "\n");
  for (LineSpan& span : program.spans) span.firstLine += static_cast<int>(defines.size());
  program.spans.insert(program.spans.begin(), {1, file, 0});
}

Assembly assembleToSend(const Preset& preset, const BuildSettings& settings, const OpenTexts& open) {
  if (!preset.passes.empty() || preset.source.language != Language::OpenCL)
    throw Error("Only a lone kernel in OpenCL C can be sent to a program.", {preset.source.path});
  Assembly assembly = assembleAsFarAsFound(preset.source, settings, open);
  if (trimmed(assembly.program.text).empty()) throw Error("There is no code to send.", {preset.source.path});
  return assembly;
}

}  // namespace

void checkReplacement(const std::string& file) {
  const Preset preset = loadPreset(file);
  assembleToSend(preset, {{}, preset.includes}, {});
}

journal::Replacement Replacer::replacementFrom(const EditedKernel& edited, std::set<std::string>& files) {
  const Preset& preset = edited.preset;
  BuildSettings settings{preset.defines, preset.includes};
  RangeText local = preset.local;
  const auto tuning = edited.device.empty() ? preset.devices.begin() : preset.devices.find(edited.device);
  if (tuning != preset.devices.end()) {
    for (const auto& [name, value] : tuning->second.defines) settings.defines[name] = value;
    if (tuning->second.local.contains(preset.kernel)) local = tuning->second.local.at(preset.kernel);
  }
  Assembly assembly = assembleToSend(preset, settings, edited.open);
  files.merge(assembly.files);
  undefineFirst(assembly.program, settings.defines, preset.source.path);
  versions_.push_back(assembly.program);
  journal::Replacement replacement{static_cast<int>(versions_.size()), assembly.program.text,
                                   plainSizesOf(preset.global, settings.defines),
                                   plainSizesOf(local, settings.defines)};
  if (!replacement.local.empty() && !replacement.global.empty()) replacement.local.resize(replacement.global.size(), 1);
  replacement.onlyFor = edited.onlyFor;
  return replacement;
}

void Replacer::send(const EditedKernel& edited) {
  std::set<std::string> files;
  spool_.setReplacement(edited.name, replacementFrom(edited, files));
}

void Replacer::sendFile(const std::string& kernel, Followed& followed) {
  // Before they are read, so that a change in between is not missed.
  for (auto& [path, stamp] : followed.stamps) stamp = journal::stampOf(path);
  journal::Replacement replacement;
  const auto publish = [&] {
    replacement.stamps = followed.stamps;
    spool_.setReplacement(kernel, replacement);
  };
  try {
    std::set<std::string> files;
    replacement = replacementFrom({kernel, loadPreset(followed.file)}, files);
    for (const std::string& file : files) followed.stamps.try_emplace(absolutePath(file), journal::stampOf(file));
  } catch (const Error&) {
    publish();  // or the program would wait for it
    throw;
  }
  publish();
}

void Replacer::follow(const std::string& kernel, const std::string& file) {
  sendFile(kernel, followed_[kernel] = {file, {{absolutePath(file), 0}}});
}

Diagnostics Replacer::sendChanges() {
  Diagnostics problems;
  const auto isStale = [](const auto& file) { return journal::stampOf(file.first) != file.second; };
  for (auto& [kernel, followed] : followed_) {
    try {
      if (std::ranges::any_of(followed.stamps, isStale)) sendFile(kernel, followed);
    } catch (const Error& error) {
      problems.push_back(
          {Severity::Warning, error.where(), fmt::format("{} The last good '{}' stays.", error.what(), kernel)});
    }
  }
  return problems;
}

std::vector<std::string> Replacer::followedKernels() const {
  std::vector<std::string> kernels;
  kernels.reserve(followed_.size());
  for (const auto& [kernel, followed] : followed_) kernels.push_back(kernel);
  return kernels;
}

Diagnostics Replacer::explain(const journal::Remark& remark) const {
  const Program& program = versions_.at(remark.version - 1);
  const Location file{program.locate(0, 0).file};
  if (remark.what == journal::Happening::Replaced)
    return {{Severity::Note, file, fmt::format("The program now runs this '{}'.", remark.kernel)}};
  if (remark.what == journal::Happening::ReplacesSeveral)
    return {
        {Severity::Warning, file,
         fmt::format("The program builds '{}' from several different texts, and this one takes the place of them all.",
                     remark.kernel)}};
  Diagnostics said;
  std::string cause = remark.detail;
  if (remark.what == journal::Happening::ReplacementIsRefused)
    cause = "the driver refuses its launch, with the error " + remark.detail;
  if (remark.what == journal::Happening::ReplacementDoesNotBuild) {
    said = mergeDiagnostics({}, {.log = remark.detail}, program);
    cause = "it does not build with the program's options";
  }
  const char* kept =
      remark.what == journal::Happening::ReplacementIsRefused ? "The program's own runs." : "The last good one stays.";
  said.push_back({Severity::Warning, file, fmt::format("This '{}' is not taken: {}. {}", remark.kernel, cause, kept)});
  return said;
}

}  // namespace kiln
