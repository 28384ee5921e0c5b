#include "app/cli/measuring.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "app/cli/progress.h"
#include "core/base/model/text.h"

namespace kiln::cli {

Preset presetOf(const JobFlags& flags, const MeasureFlags& measure) {
  Preset preset = presetOf(flags);
  if (!measure.flops.empty()) preset.flops = measure.flops;
  if (!measure.bytes.empty()) preset.bytes = measure.bytes;
  return preset;
}

Method methodOf(const JobFlags& flags, const MeasureFlags& measure) {
  if (measure.tolerance && !(*measure.tolerance >= 0)) throw Error("--tolerance takes a number that is 0 or more.");
  Method method{.inputs = flags.frameInputs(0),
                .frames = flags.frames,
                .fps = flags.fps,
                .tolerance = measure.tolerance,
                .outliers = measure.outliers,
                .progress = showProgress};
  if (flags.timeout > 0) method.limit = Seconds(flags.timeout);
  method.budget = measure.budget ? Seconds(*measure.budget) : std::min(method.budget, method.limit / 4);
  return method;
}

std::vector<DeviceInfo> chosenDevices(const JobFlags& flags) {
  const DeviceList list = listDevices(flags.deadline());
  print(list.warnings);
  std::vector<DeviceInfo> chosen;
  for (const std::string& wanted : flags.devices.empty() ? std::vector<std::string>(1) : flags.devices) {
    if (lowered(wanted) != "all") {
      chosen.push_back(chooseDevice(list.devices, wanted));
      continue;
    }
    if (chosen.empty()) chosen.push_back(chooseDevice(list.devices, ""));
    for (const DeviceInfo& device : list.devices) {
      if (std::ranges::count(chosen, device) == 0) chosen.push_back(device);
    }
  }
  return chosen;
}

Benchmark openBenchmark(const JobFlags& flags) {
  Benchmark benchmark;
  benchmark.setOutput([to = flags.json ? stderr : stdout](Stream stream, std::string_view text) {
    if (stream == Stream::Out) std::fwrite(text.data(), 1, text.size(), to);
  });
  return benchmark;
}

std::string passNamedIn(const std::string& flag) {
  const std::size_t end = flag.find_first_of(":=?");
  return end != std::string::npos && flag[end] == ':' ? flag.substr(0, end) : "";
}

void printNew(const Diagnostics& diagnostics, Diagnostics& told) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (std::ranges::count(told, diagnostic) > 0) continue;
    told.push_back(diagnostic);
    print({diagnostic});
  }
}

void printTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<int> widths(rows.at(0).size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      // In characters, not bytes, with two blanks after them.
      const int columnAfter = characterColumn(row[i], static_cast<int>(row[i].size()) + 1);
      widths[i] = std::max(widths[i], columnAfter + 1);
    }
  }
  for (const auto& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) fmt::print("{:<{}}", row[i], widths[i]);
    fmt::print("{}\n", row.back());
  }
}

Exit exitFor(Status status) {
  switch (status) {
    case Status::Ok: return Exit::Done;
    case Status::Wrong: return Exit::Disagree;
    case Status::Build: return Exit::Build;
    case Status::Launch: return Exit::Usage;
    default: return Exit::Crash;
  }
}

}  // namespace kiln::cli
