// A script's frame of many small launches, against a host program that makes the same calls.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/run/session/device_list.h"
#include "core/run/session/engine.h"
#include "core/tools/measure/statistics.h"
#include "tests/bench/bare_device.h"
#include "tests/bench/benchmark.h"

namespace kiln::bench {
namespace {

constexpr int kLaunches = 1000;
constexpr const char* kSmallKernel =
    "kernel void add(global int* data, int amount) { data[get_global_id(0)] += amount; }";

// It asks for no events and no profiling, as a program that only wants its result would not.
class BareLoop {
public:
  BareLoop(const DeviceInfo& device, std::size_t items) : items_(items), context_(registeredDevice(device)) {
    kernel_.setArg(0, data_);
  }

  void frame() {
    for (cl_int i = 1; i <= kLaunches; ++i) {
      kernel_.setArg(1, i);
      queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {items_});
    }
    cl_int first = 0;
    queue_.enqueueReadBuffer(data_, CL_TRUE, 0, sizeof first, &first);
  }

private:
  std::size_t items_;
  cl::Context context_;
  cl::CommandQueue queue_{context_};
  cl::Buffer data_{context_, CL_MEM_READ_WRITE, items_ * sizeof(cl_int)};
  cl::Kernel kernel_{builtProgram(context_, kSmallKernel), "add"};
};

// The mean of a run of frames, as an animation makes them. A CPU driver's threads take a few frames to settle on their
// cores after another process has run, and single frames in turn would time mostly that.
template <class Frame>
double millisecondsInARun(const Frame& frame) {
  constexpr int kToSettle = 2;
  constexpr int kTimed = 20;
  for (int i = 0; i < kToSettle; ++i) frame();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kTimed; ++i) frame();
  return Milliseconds(std::chrono::steady_clock::now() - start).count() / kTimed;
}

// Of the bare host, and of the script.
std::pair<double, double> medianFramesMs(Engine& engine, std::size_t items) {
  BareLoop bare(engine.device(), items);
  Preset preset{.source = {"add.cl", kSmallKernel}};
  preset.script = {"host.lua", fmt::format(R"(function on_frame()
    for i = 1, {} do run("add", {{ amount = i }}) end
    assert(read("data", 0, 1)[1] == {})
  end)",
                                           kLaunches, kLaunches * (kLaunches + 1) / 2)};
  set(preset, "data.count", {std::to_string(items)});
  engine.start(engine.plan(preset, {}, {}), {});
  Worker& worker = engine.worker({});

  // Turn by turn, so that both meet the same noise. Kiln's time includes the trip to its worker and back.
  constexpr int kRuns = 25;
  std::vector<double> bareMs;
  std::vector<double> scriptMs;
  for (int run = 0; run < kRuns; ++run) {
    bareMs.push_back(millisecondsInARun([&] { bare.frame(); }));
    scriptMs.push_back(millisecondsInARun([&] { worker.run({}, {}); }));
  }
  return {medianOf(bareMs).value, medianOf(scriptMs).value};
}

void timeScripts(const Flags& flags) {
  Engine engine(chooseDevice(listDevices({}).devices, flags.device));
  if (!flags.json)
    fmt::print("{}\n{:>10}{:>10}{:>10}{:>8}\n", engine.device().name, "items", "bare ms", "script", "ratio");
  nlohmann::json report;
  for (const std::size_t items : {256, 4096, 16384, 65536}) {
    const auto [ofBare, ofScript] = medianFramesMs(engine, items);
    report.push_back({{"items", items}, {"bare_ms", ofBare}, {"script_ms", ofScript}, {"ratio", ofScript / ofBare}});
    if (!flags.json) fmt::print("{:10}{:10.2f}{:10.2f}{:8.2f}\n", items, ofBare, ofScript, ofScript / ofBare);
  }
  if (flags.json) fmt::print("{}\n", report.dump(2));
}

const bool kScriptsEnrolled = enrol("scripts", {"A script's 1,000 small launches against a bare host's.", timeScripts});

}  // namespace
}  // namespace kiln::bench
