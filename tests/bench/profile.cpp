// The wait for a profile after an edit, against the wait for that edit's exact picture, on every preset of the gallery.
#include <fmt/core.h>

#include <QStandardPaths>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/code/preset/preset_file.h"
#include "core/run/session/device_list.h"
#include "core/tools/profile/profile.h"
#include "tests/bench/benchmark.h"
#include "tests/bench/timed_user.h"

namespace kiln::bench {
namespace {

// With a function that no cache has seen, in the traced copy either.
Plan asIfEdited(Plan plan) {
  for (Program& program : plan.programs)
    program.text += fmt::format("\nvoid edit_{}(void) {{}}\n", QRandomGenerator::global()->generate64());
  return plan;
}

// As in the window, the profile has a worker of its own, and starts once the edit has built.
std::pair<Milliseconds, Milliseconds> waitsFor(const Plan& original, Engine& live, Engine& side) {
  live.start(original, {});
  side.start(original, {});
  const Plan plan = asIfEdited(original);
  const Milliseconds build = timeOf([&] {
    for (const Program& program : plan.programs) {
      live.analyzer().analyze(program, live.device(), {});
      live.worker({}).build(program, {});
    }
  });
  const Milliseconds frame = timeOf([&] {
    live.start(plan, {});
    live.worker({}).run({}, {});
    live.worker({}).read(plan.show, {});
  });
  return {build + frame, build + timeOf([&] { profileOf(side, {plan}, {}); })};
}

void timeProfiles(const Flags& flags) {
  const DeviceInfo device = chooseDevice(listDevices({}).devices, flags.device);
  Engine live(device);
  Engine side(device);
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(dataFolder() + "/kernels")) {
    if (entry.path().extension() == ".kiln") files.insert(entry);
  }
  // A worker's first build takes a second or two more.
  waitsFor(live.plan(loadPreset(*files.begin()), {}, {}), live, side);
  if (!flags.json) fmt::print("{}\n{:24}{:>10}{:>12}{:>8}\n", device.name, "", "edit ms", "profile ms", "ratio");
  nlohmann::json report;
  for (const std::filesystem::path& file : files) {
    const std::string name = (file.parent_path().filename() / file.stem()).string();
    const Preset preset = loadPreset(file);
    if (!preset.sound.empty() && QStandardPaths::findExecutable("ffmpeg").isEmpty()) {
      fmt::print(stderr, "{} is left out, since its sound needs ffmpeg.\n", name);
      continue;
    }
    const auto [edit, profile] = waitsFor(live.plan(preset, {}, {}), live, side);
    report[name] = {{"edit_ms", edit.count()}, {"profile_ms", profile.count()}, {"ratio", profile / edit}};
    if (!flags.json) fmt::print("{:30}{:6.0f}{:10.0f}{:8.2f}\n", name, edit.count(), profile.count(), profile / edit);
  }
  if (flags.json) fmt::print("{}\n", report.dump(2));
}

const bool kProfileEnrolled = enrol("profile", {"From an edit to its profile, against to its picture.", timeProfiles});

}  // namespace
}  // namespace kiln::bench
