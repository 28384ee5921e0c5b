// Host scripts and counters, from the command line.
#include <gmock/gmock.h>

#include "tests/support/scratch.h"
#include "tests/support/shell.h"

namespace kiln {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kScriptedPreset = R"(kiln = 1
script = "host.lua"
show = "data"
code = """
typedef struct { int shift; float2 scale; } Look;
kernel void add(global int* data, global const int* from, int amount) {
  int i = get_global_id(0);
  int sum = from[i] + amount;
  data[i] = sum; }
kernel void style(global float3* points, Look look) { points[get_global_id(0)] = (float3)(look.scale, look.shift); }
kernel void mirror(global int* data, local int* tile) {
  int l = get_local_id(0);
  tile[l] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - l]; }
kernel void grid(global int* data) { int x = get_global_id(0), y = get_global_id(1);
  int place = 10 * y + x;
  data[3 * y + x] = place; }
"""
[resources]
data = { values = [1, 2, 3, 4] }
points = { count = 2 }
[[passes]]
kernel = "add"
args = { data = "data", from = "data", amount = 1 }
[[passes]]
kernel = "style"
[[passes]]
kernel = "mirror"
local = 2
args = { data = "data", tile.count = "local_x" }
[[passes]]
kernel = "grid"
global = [1, 1]
)";

class Scripted : public testing::Test {
protected:
  Outcome run(const std::string& command, const std::string& script) const {
    scratch.write("p.kiln", kScriptedPreset);
    scratch.write("host.lua", script);
    return runShell("kiln-cli " + command + " p.kiln --device portable", scratch);
  }
  // What is printed and then the shown values, with spaces between.
  std::string rendered(const std::string& script, const std::string& flags = "") const {
    Outcome outcome = run("render -o - " + flags, script);
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    std::ranges::replace(outcome.out, '\n', ' ');
    return outcome.out;
  }
  // The body is on line 2.
  static std::string frame(const std::string& body) { return "function on_frame(now)\n" + body + "\nend\n"; }

  Scratch scratch;
};

TEST_F(Scripted, AnOverrideHoldsForOneLaunchOnly) {
  EXPECT_EQ(rendered(frame("run('add', { amount = 10 }, 2); run('add')")), "12 13 4 5 ");
}

TEST_F(Scripted, AnEmptyRangeLaunchesNothing) { EXPECT_EQ(rendered(frame("run('add', {}, 0)")), "1 2 3 4 "); }

TEST_F(Scripted, ReadsAndWritesCountScalarsFromZeroWithoutPadding) {
  EXPECT_EQ(rendered(frame("run('style', { look = { shift = 7, scale = { 0.5, 2 } } }); write('points', { 9 }, 4)\n"
                           "print(read('points')); print(read('points', 2, 2)); write('data', { 8, 9 }, 1)")),
            "0.5 2.0 7.0 0.5 9.0 7.0 7.0 0.5 1 8 9 4 ");
}

TEST_F(Scripted, AResourceThatNoPassNamesCanBeGivenSwappedAndShown) {
  scratch.write("p.kiln", std::string(kScriptedPreset) + "[resources.spare]\ncount = 4\n");
  scratch.write("host.lua", frame("run('add', { data = 'spare', amount = 5 }); print(read('spare'))\n"
                                  "swap('spare', 'data'); show('spare')"));
  const Outcome outcome = runShell("kiln-cli render p.kiln --device portable -o - | xargs", scratch);
  EXPECT_EQ(outcome.out, "6 7 8 9 1 2 3 4\n") << outcome.err;
}

TEST_F(Scripted, ItCanAskForASize) { EXPECT_THAT(rendered(frame("print(size('points'))")), HasSubstr("2\t1\t1")); }

TEST_F(Scripted, CheckFindsAMisspeltPassWithoutRunning) {
  EXPECT_THAT(run("check", frame("if now.frame > 9 then run('dad') end")).err,
              AllOf(HasSubstr("host.lua:2"), HasSubstr("'add'")));
}

TEST_F(Scripted, ALargerGroupGetsMoreLocalMemory) {
  EXPECT_EQ(rendered(frame("run('mirror', {}, 4, 4)")), "4 3 2 1 ");
  EXPECT_EQ(run("debug --on-device", frame("run('mirror', {}, 4, 4)")).exit, 0);
}

TEST_F(Scripted, VariablesAndWhatTheStartWritesLastButOtherResourcesDoNot) {
  EXPECT_EQ(rendered("local n = 0\n" + frame("n = n + 1; run('add', { amount = n })"), "--frames 3"), "4 5 6 7 ");
  EXPECT_EQ(rendered("function on_start() write('data', { 0, 0, 0, 0 }) end\n" + frame("run('add')"), "--frames 3"),
            "3 3 3 3 ");
}

TEST_F(Scripted, ControlsTakeNumbersWordsSwitchesAndExpressions) {
  const std::string script = frame(
      "print(control('n', { value = 2 }), control('mode', { choices = { 'slow', 'fast' } }),\n"
      "control('on', { value = false }), control('tint', { value = { 1, 0.5 } })[2])");
  EXPECT_THAT(rendered(script), HasSubstr("2\tslow\tfalse\t0.5"));
  EXPECT_THAT(rendered(script, "--time 2 --set 'n=time*3' --set mode=fast --set on=true --set tint=0,4"),
              HasSubstr("6\tfast\ttrue\t4.0"));
  EXPECT_THAT(run("render -o - --set mdoe=fast", script).err, HasSubstr("Did you mean 'mode'?"));
}

TEST_F(Scripted, AMistakeIsOnItsLineWithTheLikelyWord) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"run('add', { amuont = 1 })", "Did you mean 'amount'?"},
      {"read('dtaa')", "Did you mean 'data'?"},
      {"local limit = 1; run('add', { amount = limt })", "Did you mean 'limit'?"},
      {"rnu('add')", "Did you mean 'run'?"},
      {"print(now.tmie + 1)", "Did you mean 'time'?"},
      {"print(floor(1.5))", "math.floor"},
      {"read('data', 3, 2)", "has 4 numbers"},
      {"run('add', { amount = 2 ^ 40 })", "is of type int"},
      {"run('add', { data = 'points' })", "'points' is a buffer of float"},
      {"run('mirror', {}, 3)", "does not divide 3"},
      {"swap('data', 'points')", "one type and size"},
      {"x = = 1", "unexpected symbol"},
      {"error({})", "table"},
      {"local t = {} for i = 1, 1e9 do t[i] = string.rep('x', 1e7) .. i end", "of memory"}};
  for (const auto& [body, said] : mistakes) {
    const Outcome outcome = run("render -o -", frame(body));
    EXPECT_EQ(outcome.exit, 1) << body;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("host.lua:2:"), HasSubstr(said))) << body;
  }
}

TEST_F(Scripted, NothingLeadsToFilesProgramsOrBytecode) {
  EXPECT_THAT(rendered(frame("print(io, os, require, package, debug, load, loadfile, dofile, string.dump, ('').dump)")),
              HasSubstr("nil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil"));
  EXPECT_EQ(run("render -o -", "\x1bLuaT").exit, 1);
}

TEST_F(Scripted, OneThatNeverEndsIsATimeOut) {
  const Outcome outcome = run("render -o - --timeout 3", frame("while true do run('add') end"));
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.err, HasSubstr("The script"));
}

TEST_F(Scripted, ACheckNamesTheWorkItemOfTheLaunchThatWentWrong) {
  const Outcome outcome = run("debug --on-device", frame("run('grid'); run('grid', {}, { 2, 2 })"));
  EXPECT_EQ(outcome.exit, 5);
  EXPECT_THAT(outcome.err, HasSubstr("Work-item (1, 1) writes out of bounds"));
}

TEST_F(Scripted, AWatchCoversTheWidestLaunch) {
  const Outcome outcome = run("render -o - --set data.values=0,0,0,0,0,0 --watch 18:place",
                              frame("run('grid', {}, { 3, 1 }); run('grid', {}, { 2, 2 })"));
  EXPECT_EQ(outcome.out, "0\t1\t2\n10\t11\t0\n") << outcome.err;
}

// A sample starts from the state before the last frame, so the variables are packed and brought back for each.
TEST_F(Scripted, ATimedFrameFindsItsVariablesAsTheyWere) {
  const std::string script = R"(
    local Point = {}; Point.__index = Point
    function Point:sum() return self.x + self.ring.me.x end
    local n = 0
    local function count() n = n + 1 end
    function on_frame(now)
      if now.frame == 0 then kept = setmetatable({ x = 1 << 60 }, Point); kept.ring = { me = kept } end
      count()
      assert(n == now.frame + 1 and kept:sum() == 1 << 61 and math.type(kept.x) == "integer")
      run("add")
    end)";
  const Outcome outcome = run("bench --frames 3", script);
  EXPECT_EQ(outcome.exit, 0) << outcome.err << outcome.out;
}

TEST_F(Scripted, ItIsVerifiedTunedAndCountedButNotExported) {
  const std::string script = frame("for _ = 1, 3 do run('add') end");
  EXPECT_EQ(run("verify --set 'data.expect=i+4'", script).exit, 0);
  EXPECT_EQ(run("verify --set 'data.expect=i+2'", script).exit, 5);
  EXPECT_EQ(run("tune --vary N=1,2", script).exit, 0);
  EXPECT_EQ(run("cost", script).exit, 0);
  const Outcome refused = run("export --to c -o project", script);
  EXPECT_EQ(refused.exit, 2);
  EXPECT_THAT(refused.err, HasSubstr("host script"));
}

TEST_F(Scripted, ItGoesWithAnEmbeddedPresetAndIsNeverOverwritten) {
  ASSERT_EQ(run("render -o o.npy --save-preset whole.kiln --embed", frame("run('add', { amount = 4 })")).exit, 0);
  EXPECT_NE(run("render -o host.lua", frame("run('add')")).exit, 0);
  EXPECT_EQ(runShell("rm host.lua; kiln-cli render whole.kiln --device portable -o - | xargs", scratch).out,
            "5 6 7 8\n");
}

Outcome renderPasses(const std::string& passes) {
  const Scratch scratch;
  scratch.write("p.kiln", R"(kiln = 1
code = "kernel void tally(global int* data, int amount) { data[get_global_id(0)] += amount; }"
args = { data.values = [0, 0, 0, 0] }
)" + passes);
  return runShell("kiln-cli render p.kiln --device portable -o - | xargs", scratch);
}

// From the second frame on, a row of short launches is sent in bursts. Each launch doubles, so their order shows.
TEST(Bursts, KeepTheOrderOfLaunchesAmongSwapsWritesAndReads) {
  const Scratch scratch;
  scratch.write("p.kiln", R"(kiln = 1
code = "kernel void fold(global int* to, global const int* from, int amount) { *to = (2 * *from + amount) % 1009; }"
lua = """
function on_frame(now)
  local last, other, expected = "a", "b", 1
  write(last, { expected })
  for i = 1, 3000 do
    run("fold", { amount = i, from = last, to = other })
    last, other, expected = other, last, (2 * expected + i) % 1009
    if i % 700 == 0 then assert(read(last)[1] == expected) end
    if i == 1500 then write(other, { 5 }) swap(last, other) expected = 5 end
  end
  print(now.frame, read(last)[1] == expected)
end"""
[resources]
a = { values = [0] }
b = { values = [0] }
[[passes]]
kernel = "fold"
args = { from = "a", to = "b" }
)");
  const Outcome outcome = runShell("kiln-cli render p.kiln --frames 4 -o out.npy --device portable", scratch);
  EXPECT_EQ(outcome.out, "0\ttrue\n1\ttrue\n2\ttrue\n3\ttrue\n") << outcome.err;
}

TEST(Counters, StandInValuesRangesOffsetsAndRepeats) {
  // Round r adds r + 1 to element r, r + 1 times.
  EXPECT_EQ(renderPasses(R"([[passes]]
name = "round"
repeat = 4
[[passes.passes]]
kernel = "tally"
repeat = "iteration + 1"
global = 1
offset = "round.iteration"
args = { amount = "round.iteration + 1" })")
                .out,
            "1 4 9 16\n");
  EXPECT_EQ(renderPasses(R"([[passes]]
kernel = "tally"
repeat = 3
global = "4 / amount"
args = { amount = "1 << iteration" })")
                .out,
            "7 3 1 1\n");
}

TEST(Counters, OfAGroupThatIsNotAroundThePassAreRefused) {
  EXPECT_THAT(
      renderPasses("[[passes]]\nname = \"round\"\n[[passes.passes]]\nkernel = \"tally\"\nglobal = \"ruond.iteration\"")
          .err,
      HasSubstr("Did you mean 'round.iteration'?"));
  EXPECT_THAT(
      renderPasses("[[passes]]\nname = \"round\"\nrepeat = \"round.iteration\"\n[[passes.passes]]\nkernel = \"tally\"")
          .err,
      HasSubstr("only the counters of the groups around it"));
}

}  // namespace
}  // namespace kiln
