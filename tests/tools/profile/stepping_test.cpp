// Recorded runs, against what the kernel's text says that the work-item does.
#include <gmock/gmock.h>

#include "core/tools/stepping/moment.h"
#include "tests/support/failure.h"
#include "tests/support/launched.h"

namespace kiln {
namespace {

constexpr const char* kNested = R"(typedef struct { float2 at; int hits; } Ray;
void bounce(Ray* ray, float by) {
  ray->at.y += by;
  ray->hits++;
}
kernel void k(global const float* in, global float* out) {
  int i = get_global_id(0);
  float pair[2];
  Ray ray = {(float2)(1, 2), 0};
  for (int turn = 0; turn < 2; ++turn) {
    float i = 10 * turn;
    bounce(&ray, i + 0.5f);
  }
  pair[i & 1] = in[i] * 1000;
  out[i] = pair[i & 1] + ray.at.y;
})";

// The parameter names the driver.
class Stepped : public testing::TestWithParam<const char*> {
protected:
  static Engine& engine() { return engineOn(GetParam()); }

  void record(const std::string& code, std::size_t item, const std::string& name = "/k.cl") {
    snapshot =
        launched(engine(), code, {"128"}, {"64"}, {{"in.count", "128"}, {"in.fill", "i"}, {"out.count", "128"}}, name);
    run = runCopy(engine(), snapshot, recordingOf({"", {item}}, breakpoints), {});
    step = 0;
  }

  // Gives the line that it comes to.
  int move(StepMove how, bool backwards = false) {
    step = stepAfter(run, step, how, backwards, breakpoints);
    return run.steps[step].where.line;
  }

  void runTo(int line) {
    while (run.steps.at(step).where.line != line) ++step;
  }

  std::map<std::string, std::string> variables(std::size_t call = 0) const {
    std::map<std::string, std::string> texts;
    const std::vector<StackEntry> stack = stackAt(run, step);
    for (const ShownValue& value : stack.at(call).variables) texts[value.name] = value.text;
    return texts;
  }

  std::vector<std::string> stores() const {
    std::vector<std::string> texts;
    for (const ListedStore& store : storesOf(run)) texts.push_back(store.place + " = " + store.value);
    return texts;
  }

  std::vector<Breakpoint> breakpoints;
  FrameSnapshot snapshot;
  RecordedRun run;
  std::size_t step = 0;
};

INSTANTIATE_TEST_SUITE_P(Drivers, Stepped, testing::Values("pocl", "llvmpipe"),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(Stepped, MovesGoOverIntoOutAndBack) {
  record(kNested, 7);
  std::vector<int> lines;
  while (step + 1 < run.steps.size()) lines.push_back(move(StepMove::Over));
  EXPECT_THAT(lines, testing::ElementsAre(9, 10, 11, 12, 10, 11, 12, 10, 14, 15, 16));
  step = 0;
  runTo(12);
  EXPECT_EQ(move(StepMove::Into), 3);
  EXPECT_EQ(move(StepMove::Over), 4);
  EXPECT_EQ(move(StepMove::Over, true), 3);
  EXPECT_EQ(move(StepMove::Out), 10);
  EXPECT_EQ(move(StepMove::Over, true), 12);
  breakpoints = {{{"/k.cl", 4}}};
  EXPECT_THAT((std::array{move(StepMove::ToBreakpoint), move(StepMove::ToBreakpoint), move(StepMove::ToBreakpoint)}),
              testing::ElementsAre(4, 4, 16));
}

TEST_P(Stepped, EachCallHasTheVariablesOfItsScope) {
  record(kNested, 7);
  runTo(4);
  const std::vector<StackEntry> stack = stackAt(run, step);
  ASSERT_EQ(stack.size(), 2);
  EXPECT_EQ(stack[0].function, "bounce");
  EXPECT_EQ(stack[1].where.line, 12);
  EXPECT_EQ(variables()["ray"], "→ ray = {at = (1, 2.5), hits = 0}");
  EXPECT_EQ(variables(1)["i"], "0");
  EXPECT_EQ(variables(1)["pair"], "[?, ?]");
  EXPECT_EQ(variables(1)["out"], "→ out[0]");

  runTo(15);
  EXPECT_EQ(variables()["i"], "7");
  EXPECT_EQ(variables()["pair"], "[?, 7000]");
  EXPECT_EQ(variables()["ray"], "{at = (1, 13), hits = 2}");
  EXPECT_FALSE(variables().contains("turn"));
  EXPECT_THAT(stores(), testing::ElementsAre("pair[1] = 7000", "out[7] = 7013"));
}

TEST_P(Stepped, StoresByBuiltInsAndInsideExpressionsAreSeen) {
  record(R"(kernel void k(global const float* in, global float* out) {
    int n = 0, seen[3] = {0};
    float whole, a, b;
    a = b = fract(2.25f, &whole);
    seen[n++] = 5, seen[n++] = 6;
    global float* at = out + 4;
    #pragma unroll
    do *at++ = n; while (--n);
    vstore2((float2)(a, whole), 4, out);
  })",
         0);
  step = run.steps.size() - 1;
  EXPECT_EQ(variables()["at"], "→ out[6]");
  EXPECT_EQ(variables()["b"], "0.25");
  EXPECT_THAT(stores(),
              testing::ElementsAre("seen[0] = 5", "seen[1] = 6", "out[4] = 2", "out[5] = 1", "out[8] = (0.25, 2)"));
}

TEST_P(Stepped, ABarrierShowsWhatTheWholeGroupWrote) {
  record(R"(kernel void k(global const float* in, global float* out, local float* sums /*@ count=64 */) {
    local int tile[8][8]; int l = get_local_id(0);
    tile[l / 8][l % 8] = get_global_id(0); sums[l] = -l;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[l] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[0][1] + sums[0]; })",
         70);
  EXPECT_TRUE(localMemoryAt(run, step).empty());
  runTo(4);
  const std::vector<LocalContents> first = localMemoryAt(run, step);
  ASSERT_EQ(first.size(), 2);
  EXPECT_EQ(first[0].values->at(63), -63);
  EXPECT_EQ(first[1].values->shape.extent, (Extent{8, 8}));
  EXPECT_EQ(first[1].values->at(63), 127);
  runTo(7);
  EXPECT_EQ(localMemoryAt(run, step).at(0).values->at(63), 1);
  EXPECT_EQ(localMemoryAt(run, step).at(0).barrier.line, 6);
}

TEST_P(Stepped, AConditionFindsItsWorkItemsAndItsStep) {
  breakpoints = {{{"/k.cl", 3}, "turn == 3 && v > LIMIT"}};
  record(R"(#define LIMIT 300
    kernel void k(global const float* in, global float* out) { float v = 0;
    for (int turn = 0; turn < 5; ++turn) v += in[get_global_id(0)];
    out[get_global_id(0)] = v; })",
         101);
  const ConditionHits hits = runCopy(engine(), snapshot, findingHits("", breakpoints), {});
  EXPECT_EQ(hits.count, 27);
  EXPECT_EQ(hits.first.value().id[0], 101);
  move(StepMove::ToBreakpoint);
  EXPECT_EQ(variables()["v"], "303");

  const auto refusalOf = [&](const std::string& condition) {
    return failureOf([&] { runCopy(engine(), snapshot, findingHits("", {{{"/k.cl", 4}, condition}}), {}); });
  };
  EXPECT_THAT(refusalOf("v = 3"), testing::HasSubstr("write =="));
  EXPECT_THAT(refusalOf("turn > 1"), testing::HasSubstr("line 4 is not sound: use of undeclared identifier 'turn'"));
  EXPECT_THAT(refusalOf("1)); return; ((1"), testing::HasSubstr("do not match"));
}

TEST_P(Stepped, CudaShowsTheUsersLinesAndVariables) {
  breakpoints = {{{"/k.cu", 8}, "threadIdx.x == 5"}};
  record(R"(struct Sum { float total = 0;
    __device__ void add(float v) {
      total += v; } };
    __global__ void k(const float* in, float* out) {
    Sum sum;
    if (threadIdx.x >= 48) return;
    sum.add(__shfl_down_sync(~0u, in[threadIdx.x], 1));
    out[threadIdx.x] = sum.total; })",
         5, "/k.cu");
  runTo(3);
  EXPECT_EQ(variables()["v"], "6");
  EXPECT_EQ(move(StepMove::ToBreakpoint), 8);
  EXPECT_EQ(variables()["sum"], "{total = 6}");
  EXPECT_FALSE(variables().contains("active") || variables().contains("kiln_lanes"));
  EXPECT_THAT(stores(), testing::ElementsAre("out[5] = 6"));
}

TEST(Stepping, ALongRunIsCutAndSaysSo) {
  Engine& engine = engineOn("pocl");
  const FrameSnapshot snapshot = launched(engine, R"(kernel void k(global int* out) {
    for (int i = 0; i < 1000000; ++i) *out ^= i; })",
                                          {"1"}, {}, {{"out.count", "1"}});
  const RecordedRun run = runCopy(engine, snapshot, recordingOf({}, {}), {});
  EXPECT_TRUE(run.isCut);
  EXPECT_GT(run.steps.size(), 100000);
}

}  // namespace
}  // namespace kiln
