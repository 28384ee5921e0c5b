#include "app/cli/against.h"

#include <algorithm>
#include <filesystem>

#include "app/cli/outputs.h"
#include "core/base/model/data_path.h"
#include "core/code/preset/preset_file.h"
#include "core/run/session/decoder.h"
#include "core/tools/debug/trial_run.h"

namespace kiln::cli {
namespace {

JobFlags otherSide(JobFlags flags, const std::string& against) {
  std::error_code ignored;
  const bool isWholeName = std::filesystem::exists(against, ignored);
  const std::size_t colon = isWholeName ? std::string::npos : against.rfind(':');
  if (colon != 0) flags.file = against.substr(0, colon);
  flags.kernel = colon == std::string::npos ? "" : against.substr(colon + 1);
  return flags;
}

// Empty where the kernel is still to be chosen.
std::set<std::string> passesOf(const JobFlags& side) {
  if (!side.kernel.empty()) return {side.kernel};
  const Preset preset = loadPreset(side.file);
  std::set<std::string> labels;
  if (preset.passes.empty() && !preset.kernel.empty()) labels.insert(preset.kernel);
  forEachPass(preset.passes, [&](const Pass& pass) { labels.insert(pass.label()); });
  return labels;
}

// A flag that names a pass goes to the side that has the pass.
void shareOutFlags(std::vector<JobFlags>& sides) {
  const std::array passes{passesOf(sides[0]), passesOf(sides[1])};
  for (std::size_t side = 0; side < 2; ++side) {
    const auto isForTheOther = [&](const std::string& flag) {
      const std::string pass = passNamedIn(flag);
      if (pass.empty() || passes[side].contains(pass)) return false;
      const std::set<std::string>& others = passes[1 - side];
      const bool onlyTheOtherMayChoose = others.empty() && !passes[side].empty();
      return others.contains(pass) || onlyTheOtherMayChoose;
    };
    for (auto* flags : {&sides[side].sets, &sides[side].locals, &sides[side].globals, &sides[side].offsets})
      std::erase_if(*flags, isForTheOther);
  }
}

// Whether `other` has, or may have, the name that `trial` lacks.
bool mayFit(const Stray& stray, const Trial& trial, const Trial& other) {
  if (other.result.status == Status::Build) return other.result.label != trial.result.label;
  const bool wasBound = other.result.ran() || !other.strays.empty();
  return wasBound && std::ranges::count(other.strays, stray.target, &Stray::target) == 0;
}

}  // namespace

std::vector<JobFlags> sidesOf(const JobFlags& flags, const std::string& against, Method& method) {
  std::vector<JobFlags> sides{flags};
  if (dataKindOf(against) == DataKind::Raw)
    throw Error(against + " does not say what type its values have. Set it as an output's reference instead.");
  if (hasPictureExtension(against) || holdsNumbers(against)) {
    method.picture = Decoder().read(against, flags.deadline());
  } else if (!against.empty()) {
    sides.push_back(otherSide(flags, against));
    shareOutFlags(sides);
  }
  return sides;
}

Trial prepareSide(Benchmark& benchmark, const JobFlags& side, const Candidate& candidate,
                  const std::string& preferredKernel, const Method& method) {
  const PlanOptions options{.preferredKernel = preferredKernel, .inputs = inputFilesOf(side)};
  Trial trial = benchmark.prepare(candidate, method, options);
  if (trial.result.ran()) {
    Engine& engine = benchmark.engineOf(candidate.device);
    Planned planned = engine.bind(trial.preset, trial.code);
    const Diagnostics notes = tryLengths(engine, planned, side.frameInputs(0), side.deadline());
    print(notes);
    Candidate lengthened = candidate;
    lengthened.preset.reached = planned.preset.reached;
    if (!notes.empty()) trial = benchmark.prepare(lengthened, method, options);
  }
  trial.result.file = side.file;
  return trial;
}

void refuseStrays(const std::vector<Trial>& trials) {
  Diagnostics told;
  for (const Trial& trial : trials) {
    for (const Stray& stray : trial.strays) {
      const bool isFromAFlag = stray.diagnostic.where.file.empty();
      const auto fits = [&](const Trial& other) { return mayFit(stray, trial, other); };
      if (!isFromAFlag || std::ranges::none_of(trials, fits)) printNew({stray.diagnostic}, told);
    }
  }
  if (!told.empty()) throw Reported{Exit::Usage};
}

FilesRead filesReadBy(const JobFlags& flags, const std::string& against, const std::vector<Trial>& trials) {
  std::vector<std::string> files{splitDataPath(against).file};
  for (const Trial& trial : trials) {
    // Code that does not build has no plan, but was read.
    files.push_back(trial.result.file);
    std::ranges::copy(trial.code.files, std::back_inserter(files));
    std::ranges::copy(filesReadBy(flags, trial.plan), std::back_inserter(files));
  }
  return FilesRead(files);
}

}  // namespace kiln::cli
