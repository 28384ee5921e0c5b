// Launches that only the indices and the inputs' shapes give away. volume.npy has the axes (2, 5, 6, 7).
#include "tests/plan/binding/bound.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Fits, DealATensorsAxesToArgumentsThatStandInTheirOrder) {
  const Bound b = fitted("global const float* in, global float* out, int a, int b, int c, int d",
                         "float sum = 0; if (X >= a) return;\n"
                         "for (int j = 0; j < b; ++j) for (int k = 0; k < c; ++k) for (int l = 0; l < d; ++l)\n"
                         "  sum += in[((X * b + j) * c + k) * d + l];\nout[X] = sum;",
                         {"in.file=volume.npy"});
  EXPECT_THAT((std::array{b.value("a"), b.value("b"), b.value("c"), b.value("d")}), ElementsAre(2, 5, 6, 7));
}

TEST(Fits, TakeAStrideThatMovesAWindowForNoPitch) {
  const Bound b =
      fitted("global const float* in, global float* out, int in_width, int out_width, int ksize, int stride",
             "float most = 0; for (int j = 0; j < ksize; ++j) for (int i = 0; i < ksize; ++i)\n"
             "  most = max(most, in[(Y * stride + j) * in_width + X * stride + i]);\n"
             "out[Y * out_width + X] = most;",
             {"in.file=rgb.png"});
  EXPECT_EQ(b.value("stride"), 1);
  EXPECT_EQ(b.value("out_width"), 10);
  EXPECT_THAT(b.global(), ElementsAre(10, 6));
}

TEST(Fits, ShortenTheResultOfAFilterOverAListByItsTaps) {
  const Bound b = fitted("global const float* taps, global const float* in, global float* out, int order, int block",
                         "if (X >= block) return; for (int k = 0; k < order; ++k) out[X] += taps[k] * in[X + k];",
                         {"taps.values=1,2,3,2,1", "in.count=40", "in.fill=i"});
  EXPECT_EQ(b.value("block"), 36);
}

TEST(Fits, FixTheLocalSizeWhereATableHasAnEntryForEachGroup) {
  const Bound b =
      fitted("global const int* in, global const int* sums, global int* out", "out[X] = in[X] + sums[get_group_id(0)];",
             {"in.count=128", "in.fill=i", "sums.values=1,2,3,4"});
  EXPECT_THAT(b.passes.at(0).local, ElementsAre(32));
}

TEST(Fits, GiveAKernelOverAllPairsASideForEachList) {
  const Bound b = fitted("global const float* a, global const float* b, global float* out",
                         "out[Y * get_global_size(0) + X] = a[X] - b[Y];", {"a.values=1,2,3,4,5", "b.values=1,2,3"});
  EXPECT_THAT(b.global(), ElementsAre(5, 3));
  EXPECT_EQ(b.resource("out").shape.extent.count(), 15);
}

TEST(Fits, LeaveTheHaloOfAGridOutOfItsSides) {
  const Bound b = fitted("global const float* in, global float* out, int nx, int ny",
                         "if (X >= nx || Y >= ny) return; int at = X + 1 + (nx + 2) * (Y + 1);\n"
                         "out[at] = in[at - 1] + in[at + 1] + in[at - (nx + 2)] + in[at + (nx + 2)];",
                         {"in.file=grid.npy"});
  EXPECT_THAT((std::array{b.value("nx"), b.value("ny")}), ElementsAre(10, 7));
}

TEST(Fits, SeeThatALoopWhichStridesByTheRangeCoversItsList) {
  Preset preset = kernelOf("global const float* in, global float* out, int total",
                           "for (int i = X; i < total; i += get_global_size(0)) out[i] = 2 * in[i];");
  preset.global = {"16"};
  const Bound b = boundPreset(preset, {"in.count=100", "in.fill=i"});
  EXPECT_EQ(b.value("total"), 100);
  EXPECT_EQ(b.resource("out").shape.extent.count(), 100);
  EXPECT_THAT(b.messages(), IsEmpty());
}

TEST(Fits, TakeABufferThatIsWrittenBeforeItIsReadForAnOutput) {
  EXPECT_THAT(fitted("global float* sum", "sum[X] = 0; sum[X] += 1;").resource("sum").contents.file, IsEmpty());
  EXPECT_EQ(fitted("global float* sum", "if (X > 3) sum[X] = 0; sum[X] += 1;").resource("sum").contents.file,
            kSamplePhotograph);
}

TEST(Fits, DoubtARangeThatNoInputBounds) {
  const Bound b =
      fitted("global const uint* seeds, global uint* out", "out[X] = X / seeds[0];", {"seeds.file=dims.npy"});
  EXPECT_THAT(b.messages(), HasSubstr("which its indices cannot confirm"));
}

TEST(Fits, DoubtGroupsThatShareMemoryButShowInNoIndex) {
  const Bound b = fitted("global const float* in, global float* out",
                         "local int count; count = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(&count);\n"
                         "barrier(CLK_LOCAL_MEM_FENCE); out[X] = in[X] / count;",
                         {"in.file=list.npy"});
  EXPECT_THAT(b.messages(), HasSubstr("which its indices cannot confirm"));
}

TEST(Fits, DoubtAWholeNumberOfNoKnownKindBesideTheUsersFile) {
  const std::string arguments = "global const float* in, global float* out, int q";
  EXPECT_THAT(fitted(arguments, "out[X] = in[X] / q;", {"in.file=list.npy"}).messages(),
              HasSubstr("Nothing tells what 'q' should be"));
  EXPECT_THAT(fitted(arguments, "out[X] = in[X] / q;", {"in.file=list.npy", "q=2"}).messages(), IsEmpty());
  EXPECT_THAT(fitted(arguments, "out[X] = in[X];", {"in.file=list.npy"}).messages(), IsEmpty());
}

TEST(Fits, DoubtAResultWhoseOwnWidthIsOnlyTheInputs) {
  const Bound b =
      fitted("global const uchar* in, global uchar* out, int src_width, int src_height, int dst_width, int dst_height",
             "out[Y * dst_width + X] = in[Y * src_height / dst_height * src_width + X * src_width / dst_width];",
             {"in.file=gray.png"});
  EXPECT_THAT(b.messages(), HasSubstr("Nothing says how large the result"));
}

TEST(Fits, DoubtAnArrayWhoseChannelsAreMixedToGray) {
  const Bound b = fitted("global const uchar* in, global uchar* out, int width", "out[Y * width + X] = in[Y * 12 + X];",
                         {"in.file=colours.npy", "width=12"});
  EXPECT_THAT(b.messages(), HasSubstr("in.layout"));
}

TEST(Fits, DoubtALoopOverAnImageButNotAFiltersWindow) {
  const auto messagesFor = [](const std::string& limit) {
    const std::string loop = "for (int i = 0; i < " + limit + "; ++i) sum += read_imagef(in, (int2)(X + i, Y));\n";
    return fitted("read_only image2d_t in, write_only image2d_t out, int " + limit,
                  "float4 sum = 0; " + loop + "write_imagef(out, (int2)(X, Y), sum);", {"in.file=rgb.png"})
        .messages();
  };
  EXPECT_THAT(messagesFor("q"), HasSubstr("Nothing tells what 'q' should be"));
  EXPECT_THAT(messagesFor("filter_size"), IsEmpty());
}

TEST(Fits, DoubtAnImageOfBytesBesideLabelsOf32Bits) {
  const std::string arguments = "read_only image2d_t in, write_only image2d_t out";
  const std::string body = "write_imageui(out, (int2)(X, Y), read_imageui(in, (int2)(X, Y)));";
  EXPECT_THAT(fitted(arguments, body, {"in.file=labels.npy"}).messages(), HasSubstr("set out.format to uint4"));
  EXPECT_THAT(fitted(arguments, body, {"in.file=labels.npy", "out.format=uint4"}).messages(), IsEmpty());
}

TEST(Fits, KeepPlanesOfAnOutputApart) {
  const Bound b = fitted("global const float* in, global float* out, int apart",
                         "out[X] = in[X]; out[apart + X] = -in[X];", {"in.file=list.npy"});
  EXPECT_EQ(b.value("apart"), 7);
  EXPECT_EQ(b.resource("out").shape.extent.count(), 14);
}

TEST(Fits, FollowAPointerThatGetsItsFirstValueInALoop) {
  const Bound b = fitted("global const float* rows, global float* out, int many",
                         "global const float* row; for (int j = 0; j < many; ++j) { row = rows + 3 * j; "
                         "out[X] += row[0] + row[1] + row[2]; }",
                         {"rows.count=33", "rows.fill=i"});
  EXPECT_EQ(b.value("many"), 11);
}

TEST(Fits, DrawASquareForOneSideAndTakeASizeFromAList) {
  const Bound square = fitted("global float* out, int n", "out[Y * n + X] = X;");
  EXPECT_THAT(square.global(), ElementsAre(512, 512));
  EXPECT_EQ(square.value("n"), 512);

  const Bound listed =
      fitted("global const uint* dims, global uint* out", "out[X] = X / dims[0];", {"dims.file=dims.npy"});
  EXPECT_THAT(listed.global(), ElementsAre(200));
  EXPECT_THAT(listed.diagnostics, IsEmpty()) << listed.messages();
}

TEST(Fits, GiveBoundsEndsThatEncloseSomething) {
  const Bound b = fitted("global float* out, float4 bounds", "out[X] = bounds.x;");
  EXPECT_THAT(b["bounds"].values, ElementsAre(-2, -1, 1, 2));
}

TEST(Fits, DoubtARangeThatOnlyATableSuggests) {
  const Bound b = fitted("global const float* settings, global float* out", "out[X] = X * settings[0] + settings[2];",
                         {"settings.values=1,2,3"});
  EXPECT_THAT(b.messages(), HasSubstr("a range of 3, which its indices cannot confirm"));
}

}  // namespace
}  // namespace kiln
