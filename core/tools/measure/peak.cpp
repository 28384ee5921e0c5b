#include "core/tools/measure/peak.h"

#include <algorithm>

namespace kiln {
namespace {

// Six chains of sixteen lanes keep a processor's units busy, and still fit its registers.
constexpr const char* kMultiplyAdds = R"(
kernel void multiply_add(global float* out, float factor, float addend, int rounds) {
  const float16 start = get_global_id(0) + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  float16 a = start, b = start + 16, c = start + 32, d = start + 48, e = start + 64, f = start + 80;
  for (int i = 0; i < rounds; ++i) {
    a = a * factor + addend; b = b * factor + addend; c = c * factor + addend;
    d = d * factor + addend; e = e * factor + addend; f = f * factor + addend;
  }
  const float16 all = a + b + c + d + e + f;
  const float4 sum = all.lo.lo + all.lo.hi + all.hi.lo + all.hi.hi;
  out[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
})";
constexpr double kFlopsInARound = 6 * 16 * 2;

}  // namespace

double measurePeakFlops(Benchmark& benchmark, const DeviceInfo& device, const Method& method) {
  constexpr std::size_t kRounds = 2048;
  constexpr int kSamples = 7;
  const std::size_t items =
      std::max<std::size_t>(device.computeUnits, 1) * (device.type == DeviceType::Gpu ? 4096 : 512);
  Preset preset{.source = {"peak.cl", kMultiplyAdds}, .global = {std::to_string(items)}, .local = {"64"}};
  preset.args = {{"out.count", {std::to_string(items)}},
                 {"factor", {"0.5"}},
                 {"addend", {"1"}},
                 {"rounds", {std::to_string(kRounds)}}};
  const Method plain{.limit = method.limit, .stop = method.stop};
  Trial trial = benchmark.prepare({"peak", device, preset, {}}, plain);
  benchmark.check(trial, plain);
  for (int i = 0; i < kSamples; ++i) benchmark.sample(trial, plain);
  const std::vector<double>& times = trial.result.samplesMs;
  if (times.empty() || std::ranges::min(times) <= 0) return 0;
  return kFlopsInARound * static_cast<double>(kRounds * items) * 1000 / std::ranges::min(times);
}

}  // namespace kiln
