// What is to be measured, how, and what was found.
#pragma once

#include <algorithm>
#include <functional>
#include <stop_token>

#include "core/base/model/device.h"
#include "core/base/model/error.h"
#include "core/base/model/frame.h"
#include "core/code/source/assemble.h"
#include "core/tools/measure/expectation.h"
#include "core/tools/measure/statistics.h"

namespace kiln {

using Seconds = std::chrono::duration<double>;

// The swept names, each with its value.
using Point = std::vector<std::pair<std::string, std::string>>;

// One version of the code on one device.
struct Candidate {
  std::string label;
  DeviceInfo device;
  Preset preset;
  OpenTexts open;
};

// Another kernel of the same file, with the same values. The present kernel's launch may not suit it, so it gets the
// one that it last had, or else the present range with no local size.
inline Preset withOtherKernel(Preset preset, const std::string& kernel) {
  const auto kept = preset.kernels.find(kernel);
  const Pass launch =
      kept != preset.kernels.end() ? kept->second : Pass{.global = preset.global, .offset = preset.offset};
  preset.kernel = kernel;
  preset.global = launch.global;
  preset.local = launch.local;
  preset.offset = launch.offset;
  preset.roundUp = launch.roundUp;
  preset.show.clear();
  return preset;
}

struct Method {
  FrameInputs inputs;  // of the first frame
  State state;         // before it
  int frames = 1;      // the last of them is timed and checked
  double fps = 60;
  std::optional<double> tolerance;
  std::optional<double> outliers;  // in place of the preset's
  bool testsOutputs = true;        // by their `expect` and `reference`
  std::optional<Array> picture;    // a file's values, as the reference for the shown output
  Seconds budget{1.5};             // of sampling, for each candidate
  Seconds limit{60};               // for a build with its first frame, and for any later frame
  std::stop_token stop;
  std::function<void(double fraction, const std::string& doing)> progress;

  void report(double fraction, const std::string& doing) const {
    if (progress) progress(fraction, doing);
  }
};

enum class Status { Ok, Wrong, Build, Launch, Crash, Timeout };

struct PassTime {
  std::string name;
  double medianMs = 0;
  bool once = false;  // then it is no part of the frame's time
};

struct Result {
  std::string label;
  DeviceInfo device;
  std::string file;
  std::string kernel;  // of a pipeline, all of them with "+" between
  Point point;
  Plan plan;
  Status status = Status::Ok;
  std::string reason;
  Diagnostics diagnostics;

  Clock clock = Clock::Device;
  int batch = 1;
  std::vector<double> samplesMs;
  Estimate medianMs;
  std::vector<PassTime> passes;
  Milliseconds build{};
  Milliseconds firstFrame{};  // by the host's clock; some drivers compile in it
  Milliseconds upload{};
  Milliseconds download{};
  std::size_t pixels = 0;
  double bytes = 0;  // that a frame moves if each launch touches each of its resources once
  Work work;
  double copyBytesPerSecond = 0;
  double peakFlops = 0;  // a second; measured only where the frame's flops are known

  bool reference = false;              // the others' outputs are checked against this one's
  bool baseline = false;               // and their speed against this one's
  std::vector<OutputValues> outputs;   // the shown one first
  std::vector<std::string> unwritten;  // the resources that no pass writes
  double outliers = 0;                 // the preset's
  std::vector<Agreement> agreements;
  std::vector<std::string> unchecked;  // outputs that only one of the two sides has
  std::optional<Speedup> speedup;

  bool ran() const { return status == Status::Ok || status == Status::Wrong; }
  bool ranked() const { return ran() && device.type != DeviceType::Simulator; }
  double perSecond(double amount) const { return medianMs.value > 0 ? amount * 1000 / medianMs.value : 0; }
  double bytesMoved() const { return work.bytes.value_or(bytes); }

  // Null if no output was checked.
  const Agreement* worst() const {
    const auto badness = [](const Agreement& one) { return std::tuple(!one.matches, one.verdict, one.maxError); };
    return agreements.empty() ? nullptr : &*std::ranges::max_element(agreements, {}, badness);
  }
  bool isClose() const { return worst() != nullptr && worst()->verdict == Likeness::Close; }
  // A close result fails a command, but is only a remark to a person.
  bool isWrong() const { return status == Status::Wrong && !isClose(); }

  // The flops a second that the device's peaks allow this frame.
  std::optional<double> roof() const {
    if (!work.flops || peakFlops <= 0 || copyBytesPerSecond <= 0 || bytesMoved() <= 0) return std::nullopt;
    return std::min(peakFlops, copyBytesPerSecond * *work.flops / bytesMoved());
  }
};

}  // namespace kiln
