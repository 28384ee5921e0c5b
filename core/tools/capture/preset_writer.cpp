#include "core/tools/capture/preset_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/code/preset/preset_file.h"
#include "core/run/session/device_list.h"
#include "core/tools/capture/captured_code.h"

namespace kiln {
namespace {

RangeText rangeTextOf(const journal::Sizes& sizes) {
  RangeText text;
  for (const std::size_t size : sizes) text.push_back(std::to_string(size));
  return text;
}

std::string descriptionOf(const CapturedLaunch& launch, const std::string& program) {
  const std::size_t number = launch.before.launch;
  const std::string which = number > 0 ? fmt::format("Launch {}", number) : "A launch";
  std::string origin = fmt::format("{} of this kernel in {}, on {}.", which, program, launch.before.device);
  if (launch.after) return origin;
  return origin + (launch.wasRefused ? " The driver refused it" : " It was not seen to end") +
         ", so there is no reference.";
}

}  // namespace

// The code is read as for the device that it ran on, since it may test that one's macros.
Engine& PresetWriter::engineFor(const std::string& device, const Deadline& deadline) {
  if (!engines_.contains(device)) {
    const std::vector<DeviceInfo> devices = listDevices(deadline).devices;
    const auto same = std::ranges::find(devices, device, &DeviceInfo::name);
    engines_.try_emplace(device, same != devices.end() ? *same : chooseDevice(devices, ""));
  }
  return engines_.at(device);
}

Preset PresetWriter::codeOf(const journal::Captured& launch, const std::string& stem, Diagnostics& notes) {
  const std::pair key(launch.kernel, journal::encode(launch.source));
  if (!codes_.contains(key)) codes_[key] = writeCapturedCode(launch.source, stem, *folder_, notes);
  return codes_.at(key);
}

Kernel PresetWriter::kernelIn(const Preset& preset, const std::string& device, const Deadline& deadline) {
  Engine& engine = engineFor(device, deadline);
  Code code = readCode(preset, {}, engine.device(), engine.analyzer(), deadline);
  // Clang alone is far quicker, but the driver has the last word.
  if (hasErrors(code.diagnostics) || code.units[0].program.text.find("#if") != std::string::npos) {
    code = engine.compile(preset, {}, deadline);
    throwUnlessBuilt(code);
  }
  const std::vector<Kernel>& kernels = code.units[0].analysis.kernels;
  const auto kernel = std::ranges::find(kernels, preset.kernel, &Kernel::name);
  if (kernel == kernels.end()) throw Error("Kiln does not find it in its source.", {preset.source.path});
  return *kernel;
}

WrittenPreset PresetWriter::write(const CapturedLaunch& launch, const Deadline& deadline) {
  const journal::Captured& captured = launch.before;
  const int number = ++written_[captured.kernel];
  const std::string stem = captured.kernel + (number > 1 ? "-" + std::to_string(number) : "");
  WrittenPreset written;
  try {
    Preset preset = codeOf(captured, stem, written.notes);
    preset.title = stem;
    preset.description = descriptionOf(launch, program_);
    preset.kernel = captured.kernel;
    preset.global = rangeTextOf(captured.global);
    preset.local = rangeTextOf(captured.local);
    if (std::ranges::count(captured.offset, 0) < std::ssize(captured.offset))
      preset.offset = rangeTextOf(captured.offset);
    const Kernel kernel = kernelIn(preset, captured.device, deadline);
    written.kernel = kernel.where;
    addCapturedArguments(preset, launch, kernel, stem, spool_, *folder_, written.notes);
    const std::string name = folder_->reserve(stem + ".kiln");
    written.path = folder_->write(name, formatPreset(preset, folder_->path() + "/" + name));
    for (Diagnostic& note : written.notes) note.where = {written.path};
  } catch (const Error& error) {
    if (error.fault() == Fault::Cancelled) throw;
    written.notes = {{Severity::Warning, error.where(),
                      fmt::format("There is no preset of '{}'. {}", captured.kernel, error.what())}};
  }
  return written;
}

}  // namespace kiln
