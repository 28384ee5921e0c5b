#include "app/cli/job.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "app/cli/guess_notes.h"
#include "app/cli/json.h"
#include "app/cli/progress.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/code/preset/preset_file.h"
#include "core/data/media/consent.h"
#include "core/tools/debug/trial_run.h"
#include "core/tools/doctor/doctor.h"

namespace kiln::cli {
namespace {

struct NamedInput {
  std::string name;
  std::string path;
};

// "NAME=PATH", unless the whole of it is a file that exists.
std::optional<NamedInput> namedInput(const std::string& input) {
  const std::size_t equals = input.find('=');
  if (equals == std::string::npos) return std::nullopt;
  std::error_code ignored;
  const bool isPath = input.find('/') < equals || std::filesystem::exists(input, ignored);
  if (isPath) return std::nullopt;
  return NamedInput{input.substr(0, equals), input.substr(equals + 1)};
}

// A lone kernel is a pass of its own name, so naming a pass chooses the kernel.
void nameLonePass(Preset& preset, const std::string& label) {
  if (label.empty() || !preset.passes.empty()) return;
  if (preset.kernel.empty()) preset.kernel = label;
  if (preset.kernel != label) throw Error("There is no pass '" + label + "'." + suggestion(label, {preset.kernel}));
}

// One kernel of a pipeline's source runs alone, with the build settings and the size but none of the wiring.
void chooseKernel(Preset& preset, const std::string& kernel) {
  if (!preset.passes.empty()) {
    preset = {.source = sourcesOf(preset).front(),
              .size = preset.size,
              .options = preset.options,
              .includes = preset.includes,
              .defines = preset.defines};
  }
  if (preset.kernels.contains(kernel)) switchKernel(preset, kernel);
  preset.kernel = kernel;
}

void setFromFlag(Preset& preset, const Address& address, const std::string& value) {
  nameLonePass(preset, address.pass.value_or(""));
  set(preset, address, {value});
}

void applySet(Preset& preset, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0)
    throw Error("--set takes NAME=VALUE, as in gain=2, not '" + assignment + "'.");
  setFromFlag(preset, Address::parse(trimmed(assignment.substr(0, equals))), assignment.substr(equals + 1));
}

void applyDefines(Preset& preset, const std::vector<std::string>& flags) {
  Defines defines;
  for (const std::string& define : flags) addDefine(defines, define);
  for (const auto& [name, value] : defines) setDefine(preset, name, value);
}

// "[PASS:]RANGE"
struct RangeFlag {
  std::string pass;  // empty: all
  RangeText range;
};

RangeFlag parseRangeFlag(const std::string& text) {
  const std::size_t colon = text.find(':');
  // The colon of "a ? b : c" names no pass.
  const bool namesPass = colon < text.find('?');
  RangeFlag flag;
  if (namesPass) flag.pass = text.substr(0, colon);
  flag.range = splitRange(namesPass ? text.substr(colon + 1) : text);
  if (flag.range.empty())
    throw Error("A range is written 64, 16x16 or as expressions with commas, not '" + text + "'.");
  return flag;
}

// The two members say whether this is the global size, the local size or the offset.
void applyRange(Preset& preset, const RangeFlag& flag, RangeText Preset::* ofAll, RangeText Pass::* ofOne) {
  if (flag.pass.empty() || preset.passes.empty()) {
    nameLonePass(preset, flag.pass);
    preset.*ofAll = flag.range;
    forEachPass(preset.passes, [&](Pass& pass) { (pass.*ofOne).clear(); });
    return;
  }
  std::vector<std::string> labels;
  forEachPass(preset.passes, [&](Pass& pass) {
    labels.push_back(pass.label());
    if (pass.label() == flag.pass) pass.*ofOne = flag.range;
  });
  if (std::ranges::count(labels, flag.pass) == 0)
    throw Error("There is no pass '" + flag.pass + "'." + suggestion(flag.pass, labels));
}

void applyLocalRange(Preset& preset, const RangeFlag& flag) {
  applyRange(preset, flag, &Preset::local, &Pass::local);
  for (auto& [device, tuning] : preset.devices) {
    if (flag.pass.empty()) tuning.local.clear();
    tuning.local.erase(flag.pass);
  }
}

// Whoever types the name of the camera or the microphone agrees to its use.
void consentToWhatIsNamed(const JobFlags& flags) {
  giveConsent(flags.sound);
  for (const std::vector<std::string>* texts : {&flags.inputs, &flags.sets}) {
    for (const std::string& text : *texts) giveConsent(text.substr(text.find('=') + 1));
  }
}

Planned plannedOrReported(const JobFlags& flags, Preset& preset, Engine& engine, const Deadline& deadline) {
  const Code code = engine.compile(preset, {}, deadline);
  print(code.diagnostics);
  if (!code.built) throw Reported{Exit::Build};
  Planned planned = engine.bind(preset, code, {.inputs = inputFilesOf(flags)}, deadline);
  for (const Stray& stray : planned.strays) print({stray.diagnostic});
  print(planned.diagnostics);
  print(notesOnOffers(planned));
  if (!planned.plan || !planned.strays.empty()) throw Reported{Exit::Usage};
  print(notesOnDefaults(planned));
  preset = planned.preset;
  return planned;
}

}  // namespace

Exit exitFor(Fault fault) {
  switch (fault) {
    case Fault::Build: return Exit::Build;
    case Fault::Input:
    case Fault::Launch: return Exit::Usage;
    case Fault::NoDevice: return Exit::NoDevice;
    default: return Exit::Crash;
  }
}

void print(const Diagnostics& diagnostics) {
  if (!diagnostics.empty()) eraseProgress();
  for (const Diagnostic& diagnostic : diagnostics) {
    std::fputs((describe(diagnostic) + "\n").c_str(), stderr);
    if (diagnostic.severity == Severity::Error) rememberError(diagnostic);
  }
}

Preset presetOf(const JobFlags& flags) {
  Preset preset = loadPreset(flags.file);
  if (!flags.kernel.empty()) chooseKernel(preset, flags.kernel);
  for (const std::string& input : flags.inputs) {
    if (const auto named = namedInput(input))
      setFromFlag(preset, Address::parse(named->name).with("file"), named->path);
  }
  for (const std::string& assignment : flags.sets) applySet(preset, assignment);
  applyDefines(preset, flags.defines);
  preset.includes.insert(preset.includes.begin(), flags.includes.begin(), flags.includes.end());
  if (!flags.size.empty()) preset.size = parseSize(flags.size);
  for (const std::string& text : flags.globals)
    applyRange(preset, parseRangeFlag(text), &Preset::global, &Pass::global);
  for (const std::string& text : flags.locals) applyLocalRange(preset, parseRangeFlag(text));
  for (const std::string& text : flags.offsets)
    applyRange(preset, parseRangeFlag(text), &Preset::offset, &Pass::offset);
  preset.roundUp |= flags.roundUp;
  if (!flags.sound.empty()) preset.sound = flags.sound;
  consentToWhatIsNamed(flags);
  return preset;
}

InputFiles inputFilesOf(const JobFlags& flags) {
  InputFiles files;
  for (const std::string& input : flags.inputs) {
    if (const auto named = namedInput(input)) {
      files.named.push_back(named->path);
    } else {
      files.unnamed.push_back(input);
    }
  }
  return files;
}

Engine openEngine(const JobFlags& flags, const Deadline& deadline) {
  if (flags.devices.size() > 1) throw Error("This command takes one --device.");
  DeviceList list = listDevices(deadline);
  print(list.warnings);
  if (flags.devices.empty()) print(noteOnUnusedGpu(list.devices));
  const DeviceInfo& device = chooseDevice(list.devices, flags.devices.empty() ? "" : flags.devices[0]);
  Engine engine(device, list.takeWorkerFor(device));
  engine.setOutput([json = flags.json, left = std::make_shared<std::size_t>(limits::kPrintedBytes)](
                       Stream stream, std::string_view text) {
    if (stream != Stream::Out || *left == 0) return;
    text = text.substr(0, *left);
    std::fwrite(text.data(), 1, text.size(), json ? stderr : stdout);
    *left -= text.size();
    if (*left > 0) return;
    print({{Severity::Warning,
            {},
            "The kernels have printed the limit of " + formatBytes(limits::kPrintedBytes) + ". The rest is dropped."}});
  });
  return engine;
}

Plan preparePlan(const JobFlags& flags, Preset& preset, Engine& engine, const Deadline& deadline) {
  Planned planned = plannedOrReported(flags, preset, engine, deadline);
  print(tryLengths(engine, planned, flags.frameInputs(0), deadline));
  preset.reached = planned.preset.reached;
  return planned.planOrThrow();
}

Planned prepareTriedPlan(const JobFlags& flags, Preset& preset, Engine& engine, const Deadline& deadline) {
  Planned planned = plannedOrReported(flags, preset, engine, deadline);
  const Diagnostics found = tryGuesses(engine, planned, flags.frameInputs(0), deadline);
  print(found);
  if (hasErrors(found)) throw Reported{Exit::Usage};
  preset.reached = planned.preset.reached;
  return planned;
}

}  // namespace kiln::cli
