// Whether Kiln's times can be trusted: against a bare host program, against themselves, and against more work.
#include <fmt/core.h>

#include <algorithm>

#include "core/run/session/device_list.h"
#include "core/tools/measure/comparison.h"
#include "core/tools/measure/wording.h"
#include "tests/bench/bare_device.h"
#include "tests/bench/benchmark.h"

namespace kiln::bench {
namespace {

constexpr const char* kHonestKernels = R"(
kernel void compute(global float* out, int rounds) {
  float v = get_global_id(0);
  for (int i = 0; i < rounds; ++i) v = v * 0.999f + 1;
  out[get_global_id(0)] = v;
}
kernel void stream(global float4* out, int rounds) { out[get_global_id(0)] = (float4)(rounds + get_global_id(0)); }
)";

constexpr int kRuns = 20;

struct Load {
  const char* kernel;
  std::size_t items;
  std::size_t itemBytes;
  int rounds;
};

// The host code that a person would write, which shares nothing with Kiln's.
class BareProgram {
public:
  BareProgram(const DeviceInfo& device, const Load& load)
      : items_(load.items),
        context_(registeredDevice(device)),
        queue_(context_, CL_QUEUE_PROFILING_ENABLE),
        out_(context_, CL_MEM_READ_WRITE, load.items * load.itemBytes),
        kernel_(builtProgram(context_, kHonestKernels), load.kernel) {
    kernel_.setArg(0, out_);
    kernel_.setArg(1, load.rounds);
  }

  double launchMs() {
    cl::Event event;
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, items_, cl::NullRange, nullptr, &event);
    queue_.finish();
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - start) / 1e6;
  }

private:
  std::size_t items_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Buffer out_;
  cl::Kernel kernel_;
};

// `name` goes into the text, so that each candidate is a build of its own.
Candidate candidateFor(const DeviceInfo& device, const Load& load, const std::string& name) {
  Preset preset{.source = {name + ".cl", fmt::format("{}constant int {} = 0;\n", kHonestKernels, name)},
                .size = Extent{1024, load.items / 1024},
                .kernel = load.kernel};
  set(preset, "rounds", {std::to_string(load.rounds)});
  return {name, device, preset};
}

Result lastOf(Benchmark& benchmark, const std::vector<Candidate>& candidates, const Method& method) {
  Result result = compare(benchmark, candidates, method).back();
  if (!result.ran()) throw Error(result.reason);
  return result;
}

void reportAgainstBareProgram(Benchmark& benchmark, const DeviceInfo& device, const Load& load, bool json) {
  Method method;
  BareProgram bare(device, load);
  std::vector<double> times;
  // Two launches after each of Kiln's rounds, so that both see the same machine. As in Kiln, the first wakes it.
  method.progress = [&](double fraction, const std::string&) {
    if (fraction == 0) return;
    bare.launchMs();
    times.push_back(bare.launchMs());
  };
  method.budget *= 3;
  const double kiln = lastOf(benchmark, {candidateFor(device, load, "alone")}, method).medianMs.value;
  std::ranges::sort(times);
  const double median = times.at(times.size() / 2);
  fmt::print(fmt::runtime(json ? R"("{0}_over_bare": {3}, )"
                               : "{}: Kiln {}, a bare program {}, ratio {:.3f} (goal: 0.95 to 1.05)\n"),
             load.kernel, describeTime(kiln), describeTime(median), kiln / median);
}

void reportVerdicts(Benchmark& benchmark, const std::vector<Candidate>& pair, Verdict wanted, bool json) {
  int hits = 0;
  std::vector<double> ratios;
  for (int run = 0; run < kRuns; ++run) {
    const Speedup speedup = lastOf(benchmark, pair, {}).speedup.value();
    hits += speedup.verdict == wanted ? 1 : 0;
    ratios.push_back(1 / speedup.ratio.value);
  }
  fmt::print(fmt::runtime(json ? R"("{}_right": {}, )"
                               : "{}: the right verdict {} times in {} (goal: 19), time ratios {:.3f} to {:.3f}\n"),
             pair[1].label, hits, kRuns, std::ranges::min(ratios), std::ranges::max(ratios));
}

void runHonesty(const Flags& flags) {
  const DeviceInfo device = chooseDevice(listDevices({}).devices, flags.device);
  const bool gpu = device.type == DeviceType::Gpu;
  const Load compute{"compute", std::size_t{4096} * (gpu ? 256 : device.computeUnits), sizeof(cl_float),
                     gpu ? 8000 : 400};
  const Load stream{"stream", std::size_t{1} << (gpu ? 24 : 22), sizeof(cl_float4), 1};
  Load heavier = compute;
  heavier.rounds += compute.rounds / 4;
  const Candidate first = candidateFor(device, compute, "first");
  Benchmark benchmark;
  fmt::print("{}", flags.json ? "{" : labelOf(device) + "\n");
  reportAgainstBareProgram(benchmark, device, compute, flags.json);
  reportAgainstBareProgram(benchmark, device, stream, flags.json);
  reportVerdicts(benchmark, {first, candidateFor(device, compute, "same_kernel")}, Verdict::Same, flags.json);
  reportVerdicts(benchmark, {first, candidateFor(device, heavier, "quarter_more_work")}, Verdict::Slower, flags.json);
  if (flags.json) fmt::print("\"runs\": {}}}\n", kRuns);
}

const bool kHonestyEnrolled =
    enrol("honesty", {"Kiln's times against a bare program's, and its verdicts on equal and unequal work", runHonesty});

}  // namespace
}  // namespace kiln::bench
