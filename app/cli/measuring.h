// What bench, tune and verify share: their flags, and how rows become a table and an exit code.
#pragma once

#include "app/cli/job.h"
#include "core/tools/measure/benchmark.h"

namespace kiln::cli {

struct MeasureFlags {
  std::optional<double> tolerance;
  std::optional<double> outliers;
  std::optional<double> budget;
  std::string against;
  std::string flops;
  std::string bytes;
  std::string html;
};

// With the work of a frame, where the flags give it.
Preset presetOf(const JobFlags& flags, const MeasureFlags& measure);

Method methodOf(const JobFlags& flags, const MeasureFlags& measure);

// Those that --device names, in that order; "all" stands for every one, the default first.
std::vector<DeviceInfo> chosenDevices(const JobFlags& flags);

// Kernels' printf goes to stdout, or to stderr under --json.
Benchmark openBenchmark(const JobFlags& flags);

// What stands before the colon in "PASS:NAME=VALUE" or "PASS:RANGE", if anything.
std::string passNamedIn(const std::string& flag);

// Prints those that are not yet in `told`, and adds them to it.
void printNew(const Diagnostics& diagnostics, Diagnostics& told);
void printTable(const std::vector<std::vector<std::string>>& rows);

Exit exitFor(Status status);

}  // namespace kiln::cli
