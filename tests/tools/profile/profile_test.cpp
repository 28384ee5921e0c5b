// The model's counts, against what can be worked out by hand from each kernel.
#include <gmock/gmock.h>

#include "core/code/preset/preset_file.h"
#include "core/tools/profile/hints.h"
#include "core/tools/profile/limiter.h"
#include "tests/support/launched.h"

namespace kiln {
namespace {

using testing::Contains;
using testing::HasSubstr;

// The parameter names the driver.
class Profiled : public testing::TestWithParam<const char*> {
protected:
  static Engine& engine() { return engineOn(GetParam()); }

  void profile(const std::string& code, const RangeText& global = {"128"}, const RangeText& local = {"64"},
               const std::string& name = "/k.cl") {
    const std::map<std::string, std::string> sets{{"in.count", "4096"}, {"in.fill", "i"}, {"out.count", "1048576"}};
    snapshot = launched(engine(), code, global, local, sets, name);
    found = profileOf(engine(), snapshot, {});
  }

  const LineProfile& line(int number) const {
    const auto at = std::ranges::find(found.lines, number, [](const LineProfile& one) { return one.where.line; });
    if (at == found.lines.end()) throw std::out_of_range("No line " + std::to_string(number));
    return *at;
  }

  FrameSnapshot snapshot;
  Profile found;
};

INSTANTIATE_TEST_SUITE_P(Drivers, Profiled, testing::Values("pocl", "llvmpipe"),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(Profiled, LanesThatLeaveALoopWaitForTheRest) {
  profile(R"(kernel void k(global const float* in, global float* out) {
    int i = get_global_id(0); float v = 0;
    for (int turn = 0; turn < i % 4; ++turn) {
      if (turn == 1 && i % 4 == 2) continue;
      v += 1;
    }
    while (v < 2)
      v += 1;
    if (i > 500)
      v = 0;
    out[i] = v; })");
  // Of each four work-items, 3, 2 and 1 make the three rounds; 3, 1 and 1 get to the line after `continue`.
  EXPECT_EQ(line(3).visits, 128);
  EXPECT_EQ(line(4).visits, 32 * 6);
  EXPECT_DOUBLE_EQ(line(4).active, 6 / 12.0);
  EXPECT_EQ(line(5).visits, 32 * 5);
  EXPECT_DOUBLE_EQ(line(5).active, 5 / 12.0);
  // They come there with 0, 1, 1 and 3.
  EXPECT_EQ(line(8).visits, 32 * 4);
  EXPECT_DOUBLE_EQ(line(8).active, 4 / 8.0);
  EXPECT_EQ(line(10).visits, 0);
  EXPECT_DOUBLE_EQ(line(11).active, 1);
  EXPECT_TRUE(line(5).divergence && !line(11).divergence);
  EXPECT_TRUE(found.notes.empty());
}

TEST_P(Profiled, AFunctionThatBothSidesOfABranchCallRunsTwice) {
  profile(R"(float twice(float v) {
    if (v < 0) return 0;
    return 2 * v; }
    kernel void k(global const float* in, global float* out) {
    int i = get_global_id(0);
    float v = i % 2 ? twice(1) : twice(2);
    switch (i % 4) {
      case 0: v += 1;
      case 1: v += 2; break;
      default: v = 0;
    }
    out[i] = v; })");
  EXPECT_EQ(line(3).visits, 128);
  EXPECT_DOUBLE_EQ(line(3).active, 0.5);
  EXPECT_THAT((std::array{line(8).active, line(9).active, line(10).active}), testing::ElementsAre(0.25, 0.5, 0.5));
}

TEST_P(Profiled, SectorsAreCountedForFieldsLanesAndVectorLoads) {
  profile(R"(typedef struct { float x, y, z, w; } Body;
    #define AT(p, i) p[i]
    kernel void k(global const float* in, global float* out) { int i = get_global_id(0);
    float a = ((global const Body*)in)[i].y;
    float b = ((global const float4*)in)[i].z;
    float4 c = vload4(i, in);
    float d = AT(in, i + 1);
    float e = in[0];
    float f = in[32 * i];
    out[i] = a + b + c.x + d + e + f; })");
  const auto coalescing = [&](int number) { return line(number).coalescing.value(); };
  EXPECT_THAT((std::array{coalescing(4), coalescing(5), coalescing(6), coalescing(7), coalescing(8), coalescing(9)}),
              testing::ElementsAre(0.25, 0.25, 1, 0.8, 0.125, 0.125));
  EXPECT_FALSE(line(3).coalescing || line(4).bankConflicts);
  // One address for all is no waste that the user could mend.
  EXPECT_FALSE(line(7).scattering || line(8).scattering);
  EXPECT_THAT(hintsFor(line(9)).at(0).finding,
              HasSubstr("read 'in' 128 bytes apart, so a warp moves 32 sectors where 4"));
}

TEST_P(Profiled, BanksGiveOneWordInATurn) {
  profile(R"(kernel void k(global const float* in, global float* out) { int l = get_local_id(0);
    local float square[64][32]; local int bins[4];
    square[l][0] = 1;
    square[0][l % 32] = 1;
    ((local float*)square)[2 * l] = 1;
    atomic_inc(&bins[l % 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    float same = square[5][0];
    out[get_global_id(0)] = same; })");
  const auto turns = [&](int number) { return line(number).bankConflicts.value(); };
  EXPECT_THAT((std::array{turns(3), turns(4), turns(5), turns(6), turns(8)}), testing::ElementsAre(32, 1, 2, 8, 1));
  EXPECT_THAT(hintsFor(line(3)).at(0).remedy, HasSubstr("one element longer"));
}

TEST_P(Profiled, AWarpRunsAlongTheRowsOfItsGroup) {
  const char* code = R"(kernel void k(global const float* in, global float* out) {
    out[get_global_id(1) * 64 + get_global_id(0)] = 1; })";
  profile(code, {"64", "8"}, {"4", "8"});
  EXPECT_DOUBLE_EQ(line(2).coalescing.value(), 0.5);
  // With no local size, whatever the driver picks.
  profile(code, {"64", "8"}, {});
  EXPECT_DOUBLE_EQ(line(2).coalescing.value(), 1);
  EXPECT_EQ(line(2).visits, 512);
}

TEST_P(Profiled, ALargeRangeIsSampledAndScaled) {
  profile(R"(kernel void k(global const float* in, global float* out) { int i = get_global_id(0);
    if (i < 250000)
      out[i] = 1; })",
          {"1000000"}, {});
  EXPECT_EQ(line(2).visits, 1000000);
  EXPECT_NEAR(line(3).visits, 250000, 2500);
  EXPECT_NEAR(found.totals.memoryBytes, 1e6, 1e4);
  EXPECT_THAT(found.notes, Contains(HasSubstr("sampled")));
}

TEST_P(Profiled, TheMapHoldsEachWorkItemsWork) {
  profile(R"(kernel void k(global const float* in, global float* out) { float v = 0;
    for (int turn = 0; turn < get_global_id(0); ++turn) v = v * v + 1;
    out[get_global_id(0)] = v; })");
  const Array work = workMapOf(engine(), snapshot, {});
  // A product, a sum, the counter, its test, and the jump.
  EXPECT_EQ(work.at(100) - work.at(0), 100 * 5);
}

TEST_P(Profiled, CudaCountsOnlyTheThreadsThatAreAtWork) {
  profile(R"(__global__ void k(const float* in, float* out) {
    __shared__ float sums[64];
    float v = in[threadIdx.x];
    if (threadIdx.x >= 48) return;
    sums[threadIdx.x] = v;
    __syncthreads();
    atomicAdd(&out[8 * threadIdx.x], sums[0]); })",
          {"128"}, {"64"}, "/k.cu");
  EXPECT_EQ(line(5).visits, 96);
  EXPECT_DOUBLE_EQ(line(5).active, 0.75);
  EXPECT_DOUBLE_EQ(line(7).coalescing.value(), 0.125);
  EXPECT_EQ(line(7).where.file, "/k.cu");
}

TEST(Profile, OfAPipelineSeesWhatEarlierPassesAndTheScriptDid) {
  Engine& engine = engineOn("pocl");
  Preset preset{.source = {"/k.cl", R"(kernel void deal(global int* turns) { turns[get_global_id(0)] += 1; }
    kernel void use(global const int* turns, global int* out) { int v = 0;
    for (int i = 0; i < turns[get_global_id(0)]; ++i)
      v += i;
    out[get_global_id(0)] = v; })"},
                .size = Extent{64, 1}};
  preset.passes = {{.kernel = "deal", .args = {{"turns", {"turns"}}}},
                   {.kernel = "use", .args = {{"turns", {"turns"}}, {"out", {"out"}}}}};
  preset.script = {"/host.lua", "function on_frame() for i = 1, 20 do run('deal') end run('use') end"};
  const Profile profile = profileOf(engine, {engine.plan(preset, {}, {})}, {});
  EXPECT_EQ(profile.lines.at(0).visits, 20 * 64);
  EXPECT_EQ(profile.lines.at(3).visits, 20 * 64);
  EXPECT_EQ(profile.totals.launches, 21);
}

TEST(Profile, TheBoundIsWhicheverWouldTakeLongest) {
  const DeviceRates rates{1e9, 1e10, Milliseconds(0.01)};
  const auto limiterOf = [&](double bytes, double operations, std::size_t launches, double timedMs) {
    return boundOf({0, bytes, operations, launches}, rates, Milliseconds(timedMs)).limiter;
  };
  EXPECT_EQ(limiterOf(1e6, 1e6, 1, 1.2), Limiter::Memory);
  EXPECT_EQ(limiterOf(1e5, 1e7, 1, 1.2), Limiter::Arithmetic);
  EXPECT_EQ(limiterOf(1e3, 1e3, 100, 1.2), Limiter::Launch);
  EXPECT_THAT(describe(boundOf({0, 1e5, 1e7, 1}, rates, Milliseconds(50))), HasSubstr("explains only 2% of the time"));
}

}  // namespace
}  // namespace kiln
