// What kiln-cli says of a run or a source without being asked.
#include <gmock/gmock.h>

#include "tests/support/scratch.h"
#include "tests/support/shell.h"

namespace kiln {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Review : public testing::Test {
protected:
  // The body is on line 2.
  Outcome render(const std::string& body, const std::string& flags = "") const {
    return run("render -o o.npy " + flags, body);
  }

  Outcome run(const std::string& command, const std::string& body) const {
    scratch.write(
        "k.cl", "kernel void k(global const float* in, global float* out) { int i = get_global_id(0);\n" + body + "}");
    return runShell("kiln-cli " + command + " k.cl --device portable --set in.values=1,2,3,4,5,6,7,8", scratch);
  }

  Scratch scratch;
};

TEST_F(Review, ACrashIsFollowedByItsLineInEveryCommandThatRuns) {
  for (const std::string command : {"render -o o.npy", "bench", "tune --vary N=1,2"}) {
    const Outcome outcome = run(command, "out[i == 5 ? 1L << 40 : i] = in[i];");
    EXPECT_EQ(outcome.exit, 3) << command;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("k.cl:2:"), HasSubstr("Work-item 5 writes"), HasSubstr("'out'")))
        << command;
  }
}

TEST_F(Review, ACrashWithNoBadAccessIsNotBlamedOnAnIndex) {
  const Outcome outcome = render("volatile int huge[100000000]; huge[i] = 1; out[i] = huge[i];");
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("large private array"), Not(HasSubstr("index"))));
}

TEST_F(Review, AWritePastTheEndNamesItsLineAndFailsUnderStrict) {
  const Outcome outcome = render("out[i + 1] = in[i];");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("k.cl:2:"), HasSubstr("Work-item 7 writes")));
  for (const std::string command : {"render -o o.npy", "bench"})
    EXPECT_EQ(run(command + " --strict", "out[i + 1] = in[i];").exit, 5) << command;
}

TEST_F(Review, TheRowStartsOfASparseMatrixGiveOneRowLessThanTheirLength) {
  scratch.write("starts.csv", "0\n2\n2\n5\n6\n");
  scratch.write("values.csv", "1\n2\n3\n4\n5\n6\n");
  scratch.write("rows.cl",
                R"(kernel void sums(global const int* starts, global const float* values, global float* out, int n) {
    int row = get_global_id(0);
    if (row >= n) return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k];
    out[row] = sum;
  })");
  const Outcome outcome =
      runShell("kiln-cli render rows.cl --device portable -i starts.csv -i values.csv -o -", scratch);
  EXPECT_EQ(outcome.out, "3\n0\n12\n6\n") << outcome.err;
}

TEST_F(Review, RowStartsMayBeKeptAsFloats) {
  scratch.write("starts.csv", "0.0\n2.0\n2.0\n5.0\n6.0\n");
  scratch.write("values.csv", "1\n2\n3\n4\n5\n6\n");
  scratch.write("rows.cl",
                R"(kernel void sums(global const float* starts, global const float* values, global float* out) {
    int row = get_global_id(0);
    float sum = 0;
    for (int k = starts[row]; k < (int)starts[row + 1]; ++k) sum += values[k];
    out[row] = sum;
  })");
  const Outcome outcome =
      runShell("kiln-cli render rows.cl --device portable -i starts.csv -i values.csv -o -", scratch);
  EXPECT_EQ(outcome.out, "3\n0\n12\n6\n") << outcome.err;
}

TEST_F(Review, AGuessThatWritesOutsideLocalMemoryIsAskedAbout) {
  scratch.write("bins.cl", R"(kernel void k(global const int* in, global int* out, int spread) {
    local int bins[4];
    bins[in[get_global_id(0)] / spread] = 1;
    out[get_global_id(0)] = bins[0];
  })");
  scratch.write("in.csv", "0\n10\n20\n30\n40\n50\n60\n70\n");
  const std::string command = "kiln-cli render bins.cl --device portable -i in.csv -o -";
  const Outcome guessed = runShell(command, scratch);
  EXPECT_EQ(guessed.exit, 2);
  EXPECT_THAT(guessed.err, HasSubstr("With the values that Kiln guessed"));
  EXPECT_EQ(runShell(command + " --set spread=20", scratch).exit, 0);
}

TEST_F(Review, NanAndInfinityAreCountedAndTraced) {
  EXPECT_THAT(render("out[i] = sqrt(in[i] - 3);").err, AllOf(HasSubstr("NaN in 2 of its 8"), HasSubstr("k.cl:2:")));
  const Outcome strict = render("out[i] = 1 / (in[i] - 3);", "--strict");
  EXPECT_THAT(strict.err, HasSubstr("infinity in 1 of its 8 elements, at index 2"));
  EXPECT_EQ(strict.exit, 5);
}

TEST_F(Review, AConstantCopiedOrPartlyUnwrittenOutputIsRemarkedOn) {
  EXPECT_THAT(render("out[i] = 2;").err, HasSubstr("the same value: 2"));
  EXPECT_THAT(render("out[i] = in[i];").err, HasSubstr("equal to the input 'in'"));
  const Outcome part = render("if (i < 5) out[i] = in[i];", "--strict");
  EXPECT_THAT(part.err, HasSubstr("No kernel writes to 'out' in 3 of its 8 elements, the first at index 5"));
  EXPECT_EQ(part.exit, 0);
  EXPECT_THAT(render("out[i] = i < 5 ? in[i] : 0;").err, Not(HasSubstr("No kernel writes")));
}

TEST_F(Review, DefaultsAreListedAndAQuestionComesWithFlagsThatAnswerIt) {
  scratch.write("table.cl",
                "kernel void k(global float* out, constant float* weights, float shade) {\n"
                "float sum = 0; for (int i = 0; i < 4; ++i) sum += weights[i]; out[get_global_id(0)] = sum * shade; }");
  const Outcome asked = runShell("kiln-cli render table.cl --size 1x1 -o -", scratch);
  ASSERT_EQ(asked.exit, 2);
  const std::string flags = asked.err.substr(asked.err.find("add: ") + 5);
  const Outcome answered = runShell("kiln-cli render table.cl --size 1x1 -o - " + flags, scratch);
  EXPECT_EQ(answered.out, "0.5\n");
  EXPECT_THAT(answered.err, HasSubstr("only defaults, which --set changes: shade=0.5"));
  EXPECT_THAT(runShell("kiln-cli check table.cl", scratch).out, HasSubstr("0.5 (default)"));
}

TEST_F(Review, ATrialLengthensAnOutputThatDataIndexes) {
  const Outcome outcome = run("render -o -", "out[(int)(in[i] * in[i]) - 1] = 1;");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 64);
  EXPECT_THAT(outcome.err, Not(HasSubstr("out of bounds")));
}

TEST_F(Review, BenchAndExportGetTheLengthenedOutputToo) {
  for (const std::string command : {"bench --strict", "export --to c -o project"}) {
    const Outcome outcome = run(command, "out[(int)(in[i] * in[i]) - 1] = 1;");
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("'out' is given 64 elements")) << command;
  }
  EXPECT_THAT(runShell("cat project/main.c", scratch).out, testing::ContainsRegex("[^0-9a-z]64[^0-9]"));
}

TEST_F(Review, ATrialOfSmallerGroupsShowsWhetherTheGuessedSizeMatters) {
  const auto saidOf = [&](const std::string& index) {
    scratch.write("g.cl",
                  "kernel void k(global const float* in, global float* out, local float* tile) {\n"
                  "int i = get_global_id(0), l = get_local_id(0); tile[l] = in[i];\n"
                  "barrier(CLK_LOCAL_MEM_FENCE); out[i] = 2 * tile[" +
                      index + "]; }");
    return runShell("kiln-cli render g.cl --device portable -i in=ramp.npy -o o.npy", scratch).err;
  };
  scratch.write("ramp.cl", "kernel void k(global float* out) { out[get_global_id(0)] = get_global_id(0); }");
  ASSERT_EQ(runShell("kiln-cli render ramp.cl --set out.count=1024 -o ramp.npy", scratch).exit, 0);
  EXPECT_THAT(saidOf("get_local_size(0) - 1 - l"), HasSubstr("depends on the size of its work-groups"));
  EXPECT_THAT(saidOf("l"), Not(HasSubstr("work-groups")));
}

TEST_F(Review, WatchingAndFollowingCudaKeepToTheUsersLines) {
  scratch.write("w.cu",
                "template <int N> __global__ void k(const int* in /*@ values=1,2 */, int* out) {\n"
                "  if (threadIdx.x > 1) return;\n"
                "  int other = N * __shfl_xor_sync(3, in[threadIdx.x], 1);\n"
                "  out[threadIdx.x] = other + 1; }\n"
                "void run() { k<1><<<1, 2>>>(a, b); }");
  const std::string job = " w.cu -k 'k<10>' --device portable --global 2 --local 2 ";
  EXPECT_EQ(runShell("kiln-cli render" + job + "--watch 3:other -o -", scratch).out, "20\n10\n");
  EXPECT_THAT(runShell("kiln-cli follow" + job + "--item 0", scratch).out,
              AllOf(HasSubstr("other = 20"), Not(HasSubstr("source"))));
}

TEST_F(Review, AnImagesQualifierOnAPointerIsLeftOutWithAWarning) {
  scratch.write("q.cl", "kernel void k(__write_only __global int* out) {\n  out[get_global_id(0)] = 7; }");
  const Outcome outcome = runShell("kiln-cli render q.cl --size 1x1 -o -", scratch);
  EXPECT_EQ(outcome.out, "7\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("q.cl:1:"), HasSubstr("are for images")));
}

TEST_F(Review, GlslGetsOneMessageUnlessTheCodeDefinesItsNames) {
  scratch.write("shader.cl", "uniform float time;\nvoid mainImage(out vec4 c, in vec2 at) { c = vec4(at, 0, 1); }");
  const Outcome shader = runShell("kiln-cli check shader.cl", scratch);
  EXPECT_EQ(shader.exit, 1);
  EXPECT_THAT(shader.err, HasSubstr("GLSL"));
  EXPECT_EQ(std::ranges::count(shader.err, '\n'), 1) << shader.err;

  scratch.write("port.cl", "typedef float4 vec4;\nkernel void k(global vec4* out) { out[0] = oops; }");
  EXPECT_THAT(runShell("kiln-cli check port.cl", scratch).err, AllOf(HasSubstr("oops"), Not(HasSubstr("GLSL"))));
}

}  // namespace
}  // namespace kiln
