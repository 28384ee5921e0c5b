// Builds, checks and samples candidates, as blocking calls. Those on one device share a worker and its memory, so
// that they differ in nothing but their code. A failure becomes the trial's status; only a cancellation is thrown.
#pragma once

#include <list>

#include "core/run/session/engine.h"
#include "core/tools/measure/result.h"

namespace kiln {

// A candidate on its way to a result.
struct Trial {
  Result result;
  Preset preset;
  Code code;
  std::vector<Stray> strays;
  Plan plan;
  bool batchable = false;
  bool cleared = true;   // its outputs are reset before each sample
  bool overran = false;  // it wrote past the end of a buffer

  Fault fault = Fault::Input;  // once it has failed

  int id = 0;
  Seconds preparing{};
  State start;          // of the frame that is timed
  int warmProcess = 0;  // the worker in which it has already run
  std::vector<std::vector<double>> passSamples;

  void fail(const Error& error);
  void forgetSamples();
  // Fills in the medians.
  void summarise();
};

class Benchmark {
public:
  explicit Benchmark(std::shared_ptr<Inputs> inputs = std::make_shared<Inputs>()) : inputs_(std::move(inputs)) {}

  // Gets what kernels print in their checked frames. Samples print nothing.
  void setOutput(OutputSink sink) { sink_ = std::move(sink); }

  Engine& engineOf(const DeviceInfo& device) {
    DeviceSlot& slot = slotOf(device);
    slot.loaded = 0;  // the caller may load a plan of its own
    return slot.engine;
  }

  // Builds and binds.
  Trial prepare(const Candidate& candidate, const Method& method, const PlanOptions& options = {});
  // Runs the frames on fresh memory, and reads the outputs. This is also the warm-up.
  void check(Trial& trial, const Method& method);
  // Adds one sample, by the result's clock and batch.
  void sample(Trial& trial, const Method& method);
  // Gives a ranked result the peaks of its device, which are measured once.
  void addPeaks(Result& result, const Method& method);
  // 0 if it cannot be measured.
  double copyBytesPerSecond(const DeviceInfo& device, const Method& method);

private:
  struct DeviceSlot {
    explicit DeviceSlot(const DeviceInfo& device, std::shared_ptr<Inputs> inputs)
        : engine(device, nullptr, std::move(inputs)) {}
    Engine engine;
    int loaded = 0;       // the trial's id
    int usedProcess = 0;  // the worker in which a trial last ran
    std::optional<double> copyRate;
    std::optional<double> peakFlops;
  };

  DeviceSlot& slotOf(const DeviceInfo& device);
  void readOutputs(Worker& worker, Trial& trial, const Method& method, const Deadline& deadline);
  void runFrames(DeviceSlot& slot, Trial& trial, const Method& method);

  std::shared_ptr<Inputs> inputs_;
  std::list<DeviceSlot> slots_;
  OutputSink sink_;
  int trials_ = 0;
};

}  // namespace kiln
