// Numbers and ranges that are no side of any input, and follow only from the room that the inputs leave.
#include "tests/plan/binding/bound.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Filling, TakesALoopToTheEndOfItsTable) {
  const Bound b = fitted("global const float* in, global const float* keys, global float* out, int turns",
                         "float v = in[X]; for (int r = 0; r < turns; ++r) v = v * keys[r] + keys[r + 1];\n"
                         "out[X] = v + keys[turns + 1];",
                         {"in.file=100.npy", "keys.file=13.npy"});
  EXPECT_EQ(b.value("turns"), 11);
}

TEST(Filling, ShortensEachSideOfTheRangeByItsOwnSideOfTheWindow) {
  const Bound b = fitted("global const float* in, global const float* taps, global float* out, int a, int p, int q",
                         "float sum = 0; for (int j = 0; j < q; ++j) for (int i = 0; i < p; ++i)\n"
                         "  sum += in[(Y + j) * a + X + i] * taps[j * p + i];\nout[Y * (a - p + 1) + X] = sum;",
                         {"in.file=30x44.npy", "taps.file=3x7.npy"});
  EXPECT_THAT(b.global(), ElementsAre(38, 28));
  EXPECT_EQ(b.resource("out").shape.extent, (Extent{38, 28}));
}

TEST(Filling, FindsTheStridesOfABatchOfProducts) {
  const Bound b = fitted(
      "global const float* a, global const float* b, global float* c, int m, int n, int k, int sa, int sb, int sc",
      "if (X >= n || Y >= m) return; int z = get_global_id(2); float sum = 0;\n"
      "for (int i = 0; i < k; ++i) sum += a[z * sa + Y * k + i] * b[z * sb + i * n + X];\n"
      "c[z * sc + Y * n + X] = sum;",
      {"a.file=5x10x14.npy", "b.file=5x14x18.npy"});
  EXPECT_THAT((std::array{b.value("m"), b.value("n"), b.value("k")}), ElementsAre(10, 18, 14));
  EXPECT_THAT((std::array{b.value("sa"), b.value("sb"), b.value("sc")}), ElementsAre(140, 252, 180));
  EXPECT_EQ(b.global().at(2), 5);
}

TEST(Filling, PoolsEachPlaneAndAsksOnlyForTheWindow) {
  const Bound b = fitted("global const float* in, global float* out, int H, int W, int pool_size, int stride",
                         "int z = get_global_id(2); float most = 0;\n"
                         "for (int j = 0; j < pool_size; ++j) for (int i = 0; i < pool_size; ++i)\n"
                         "  most = max(most, in[(X * H + Y * stride + j) * W + z * stride + i]);\n"
                         "out[(X * (H / stride) + Y) * (W / stride) + z] = most;",
                         {"in.file=6x24x40.npy", "pool_size=2", "stride=2"});
  EXPECT_THAT(b.global(), ElementsAre(6, 12, 20));
  EXPECT_THAT(b.messages(), IsEmpty());
}

TEST(Filling, TakesTheLastIndexOfAGridForItsBound) {
  const Bound b = fitted("global const float* in, global float* out, int m, int n",
                         "for (int i = X + 1; i < m; i += get_global_size(0)) for (int j = 1; j < n; ++j) {\n"
                         "  int at = i * (m + 1) + j;\n"
                         "  out[at] = in[at - 1] + in[at + 1] + in[at - m - 1] + in[at + m + 1]; }",
                         {"in.file=34x34.npy"});
  EXPECT_THAT((std::array{b.value("m"), b.value("n")}), ElementsAre(33, 33));
}

TEST(Filling, NeverShortensTheRangeForAFixedShift) {
  const Bound b = fitted("global const float* in, global float* out, int a, int b",
                         "if (Y < b) out[Y * a + X] = in[(Y + 1) * a + X];", {"in.file=30x44.npy", "b=30"});
  EXPECT_THAT(b.global(), ElementsAre(44, 30));
  EXPECT_THAT(b.messages(), HasSubstr("reads outside 'in'"));
}

TEST(Filling, HalvesBothSidesOfAPictureThatIsToldNeither) {
  const Bound b = fitted("global const float* in, global float* out",
                         "int w = get_global_size(0), at = 2 * Y * 2 * w + 2 * X;\n"
                         "out[Y * w + X] = in[at] + in[at + 1] + in[at + 2 * w] + in[at + 2 * w + 1];",
                         {"in.file=64x96.npy"});
  EXPECT_THAT(b.global(), ElementsAre(48, 32));
}

TEST(Filling, GivesALoopThatStepsByAnArgumentARangeOfThatStep) {
  const Bound b = fitted("global const float* in, global float* sums, int every, int size",
                         "float sum = 0; for (int i = X; i < size; i += every) sum += in[i];\nsums[X] = sum;",
                         {"in.file=7x7x24.npy"});
  EXPECT_EQ(b.value("every"), 24);
  EXPECT_THAT(b.global(), ElementsAre(24));
}

TEST(Filling, MultipliesAMatrixByAColumn) {
  const Bound b = fitted("global const float* a, global const float* b, global float* c, int m, int n",
                         "float sum = 0; for (int k = 0; k < m; ++k) sum += a[X * m + k] * b[k * n + Y];\n"
                         "c[X * n + Y] = sum;",
                         {"a.file=12x16.npy", "b.file=16x1.npy"});
  EXPECT_THAT(b.global(), ElementsAre(12, 1));
}

TEST(Filling, GivesAllPairsUnderOneIdTheirSquare) {
  const Bound b =
      fitted("global const float* place, global float* gap, int points",
             "int i = X / points, j = X % points;\ngap[X] = i < j ? place[j] - place[i] : 0;", {"place.file=50.npy"});
  EXPECT_THAT(b.global(), ElementsAre(2500));
}

TEST(Filling, ReadsOneRowOfAnInputWhereAnArgumentPicksIt) {
  const Bound b =
      fitted("global const float* all, global const float* some, global float* out, int at_index, int r, int c",
             "if (X >= r) return; float sum = 0;\n"
             "for (int i = 0; i < c; ++i) sum += all[X * c + i] * some[at_index * c + i];\nout[X] = sum;",
             {"all.file=30x12.npy", "some.file=8x12.npy"});
  EXPECT_THAT((std::array{b.value("at_index"), b.value("r"), b.value("c")}), ElementsAre(0, 30, 12));
}

TEST(Filling, LeavesLanesOfShortRowsUnread) {
  const Bound b =
      fitted("global const float* v, global float* out", "out[X] = v[3 * X + 2] - v[3 * X];", {"v.file=90x3.npy"});
  EXPECT_THAT(b.global(), ElementsAre(90));
}

TEST(Filling, SeesAReadThroughAsType) {
  const Bound b =
      fitted("global const float* in, global uint* out, int width, int height, int layers",
             "uint all = 0; for (int z = 0; z < layers; ++z) all ^= as_uint(in[(z * height + Y) * width + X]);\n"
             "out[Y * width + X] = all;",
             {"in.file=5x12x16.npy"});
  EXPECT_EQ(b.value("layers"), 5);
}

TEST(Filling, GivesAPatternItsOwnLength) {
  const Bound b = fitted("global const float* text, global const float* pattern, global int* found, int pattern_len",
                         "for (int at = X; text[at] > 0; ++at) { int k = pattern_len - 1;\n"
                         "  while (k >= 0 && text[at + k] == pattern[k]) --k;\n  found[X] = k; }",
                         {"text.file=200.npy", "pattern.file=3.npy"});
  EXPECT_EQ(b.value("pattern_len"), 3);
}

TEST(Filling, SizesAnOutputForALastRowThatOnlyAFewLanesWrite) {
  const Bound b = fitted("global const float* in, global float* out, int n",
                         "int row = Y * 64 + get_local_id(0);\nif (row < n) out[row * 5 + get_group_id(0)] = in[row];",
                         {"in.file=300.npy", "n=300"});
  const Range& local = b.passes.at(0).local;
  EXPECT_GE(b.resource("out").shape.extent.count(), 299 * 5 + b.global().at(0) / local.at(0));
}

TEST(Filling, KeepsWorkItemsApartWhereAnOffsetMultipliesTheirId) {
  const Bound b = fitted("global const float* in, global float* out, int offset",
                         "for (int c = 0; c < 4; ++c) out[X * offset + c] = in[X];", {"in.file=50.npy"});
  EXPECT_EQ(b.value("offset"), 4);
}

TEST(Filling, FollowsIdsThroughAConstantArray) {
  const Bound b = fitted("global const float* a, global const float* b, global float* out",
                         "const size_t id[2] = {X, Y};\nout[id[1] * get_global_size(0) + id[0]] = a[id[0]] * b[id[1]];",
                         {"a.file=12.npy", "b.file=20.npy"});
  EXPECT_THAT(b.global(), ElementsAre(12, 20));
}

TEST(Filling, StartsAnEliminationAtItsFirstRow) {
  const Bound b =
      fitted("global float* m, global float* rhs, int side, int k",
             "int i = X + k + 1; if (i >= side) return; float f = m[i * side + k] / m[k * side + k];\n"
             "for (int j = k; j < side; ++j) m[i * side + j] -= f * m[k * side + j];\nrhs[i] -= f * rhs[k];",
             {"m.file=20x20.npy", "rhs.file=20.npy"});
  EXPECT_THAT((std::array{b.value("side"), b.value("k")}), ElementsAre(20, 0));
}

TEST(Filling, DoubtsARangeOfOneOverAStructOfArrays) {
  const Preset preset = kernelOf("global Table* table", "table->sums[X] += table->values[X];",
                                 "typedef struct { float values[8]; float sums[8]; } Table;\n");
  EXPECT_THAT(boundPreset(preset, {"table.count=1", "table.fill=1"}).messages(), HasSubstr("cannot confirm"));
  EXPECT_THAT(fitted("global const float* in, global float* out", "out[X] = in[X];", {"in.file=1.npy"}).messages(),
              IsEmpty());
}

TEST(Filling, SizesAnOutputForAWorkItemThatAnEquationPicks) {
  const Bound b = fitted("global const float* x, global float* out, int columns",
                         "int i = X; float sum = 0;\n"
                         "if (i < columns) { for (int r = 0; r < 40; ++r) sum += x[r * columns + i]; out[i] = sum; }\n"
                         "else if (i == columns + 1) out[i] = 1;",
                         {"x.file=40x9.npy"});
  EXPECT_GT(b.resource("out").shape.extent.count(), std::min<std::size_t>(b.global().at(0) - 1, 10));
}

TEST(Filling, RunsOneIdThroughTheInsideOfAGrid) {
  const Bound b = fitted("global const float* in, global float* out, int n",
                         "int at = (X / (n - 2) + 1) * n + X % (n - 2) + 1;\n"
                         "out[at] = in[at - n] + in[at + n] + in[at - 1] + in[at + 1];",
                         {"in.file=45x70.npy"});
  EXPECT_THAT(b.global(), ElementsAre(43 * 68));
}

TEST(Filling, TakesTheDivisorOfAGlobalIdForTheSideOfItsGroup) {
  const Bound b = fitted(
      "global const float* in, global float* out, int width, int height",
      "int lx = get_local_id(0), ly = get_local_id(1); local float tile[32][32];\n"
      "for (int c = 0; c < 4; ++c) tile[4 * lx + c][ly] = in[(Y / 32 * 32 + ly) * width + X / 8 * 32 + 4 * lx + c];\n"
      "barrier(CLK_LOCAL_MEM_FENCE);\n"
      "for (int c = 0; c < 4; ++c) out[(X / 8 * 32 + ly) * height + Y / 32 * 32 + 4 * lx + c] = tile[ly][4 * lx + c];",
      {"in.file=64x160.npy"});
  EXPECT_THAT(b.passes.at(0).local, ElementsAre(8, 32));
  EXPECT_THAT(b.global(), ElementsAre(40, 64));
}

TEST(Filling, LeavesACubeAsItLiesWhereTheLastIdRunsAlongItsRows) {
  const Bound b =
      fitted("global const float* in, global float* out, int nx, int ny, int nz",
             "int at = ((X + 1) * ny + Y + 1) * nz + get_global_id(2) + 1;\nout[at] = in[at] - in[at - nz];",
             {"in.file=9x9x9.npy"});
  EXPECT_FALSE(b.resource("in").transposed);
}

TEST(Filling, KeepsTheWidthOfAKernelThatWorksOnHalfOfEachRow) {
  const Bound b = fitted("global float* img, int width, int count",
                         "if (X < count && X % width < width / 2) img[X] *= 2;", {"img.file=45x70.npy"});
  EXPECT_EQ(b.value("width"), 70);
}

TEST(Filling, SizesTheResultOfAKernelThatTakesEveryFifthPixel) {
  const Bound b = fitted("global const float* in, global float* out, int width, int new_width, int new_height",
                         "if (X < new_width && Y < new_height) out[Y * new_width + X] = in[5 * Y * width + 5 * X];",
                         {"in.file=100x140.npy"});
  EXPECT_EQ(b.resource("out").shape.extent, (Extent{28, 20}));
}

TEST(Filling, StartsFlagsBesideTheUsersDataAtZero) {
  const Bound b = fitted("global const float* edges, global int* seen",
                         "if (X == 0) for (int i = 0; i < 16; ++i) if (edges[i] > 0 && seen[i] == 0) seen[i] = 1;",
                         {"edges.file=16.npy"});
  EXPECT_THAT(b.resource("seen").contents.file, IsEmpty());
}

TEST(Filling, ALoopThatStepsByAnArgumentEndsAndRetracesNothing) {
  const Bound b =
      fitted("global const float* in, global float* out, int n, int offset",
             "for (int i = X; i < n; i += offset) out[i] += in[i];", {"in.file=500.npy", "out.file=500.npy"});
  EXPECT_EQ(b.value("offset"), b.global().at(0));
}

TEST(Filling, ASecondResultLiesBehindTheFirst) {
  const Bound b = fitted("global const float* in, global float* out, int second",
                         "out[X] += in[X]; out[X + second] = 1;", {"in.file=500.npy"});
  EXPECT_EQ(b.value("second"), 500);
  EXPECT_EQ(b.resource("out").shape.extent.count(), 1000);
}

TEST(Filling, AWeightThatContinueSkipsIsNoOverrun) {
  const Bound b = fitted("global const float* in, global const float* weights, global float* out",
                         "float sum = 0; int k = 0;\n"
                         "for (int i = -2; i <= 2; ++i) { if (i == 0) continue; sum += i * weights[k++]; }\n"
                         "out[X] = sum * in[X];",
                         {"in.file=500.npy", "weights.file=4.npy"});
  EXPECT_THAT(b.global(), ElementsAre(500));
  EXPECT_THAT(b.messages(), IsEmpty());
}

TEST(Filling, TwoLocalArraysThatSwapRolesAreAsLongAsEachOther) {
  const Bound b = fitted("global const float* in, global float* out, local float* a, local float* b",
                         "int i = get_local_id(0); a[i] = in[X];\n"
                         "for (int s = 1; s < get_local_size(0); s *= 2) { barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "  b[i] = a[i] + (i >= s ? a[i - s] : 0); local float* t = a; a = b; b = t; }\n"
                         "out[X] = a[i];",
                         {"in.file=256.npy"});
  EXPECT_THAT(b["b"].need, IsEmpty());
  EXPECT_TRUE(b.plan) << b.messages();
}

TEST(Filling, AKernelThatOnlyCountsWithItsIdDoubtsItsRange) {
  const Bound b = fitted("global const float* start, global int* found",
                         "if (sin(start[0] + X) > 0.99f) atomic_inc(found);", {"start.file=1.npy"});
  EXPECT_THAT(b.messages(), HasSubstr("a range of 1, which its indices cannot confirm"));
}

TEST(Filling, ARunAsLongAsTheWholeListIsDoubted) {
  const Bound b = fitted("global const float* in, global float* out, int stride, int n",
                         "if ((X + 1) * stride > n) return;\n"
                         "for (int i = 0; i < stride; ++i) out[X * stride + i] = in[X * stride + stride - 1 - i];",
                         {"in.file=512.npy"});
  EXPECT_THAT(b.messages(), HasSubstr("cannot confirm"));
}

TEST(Filling, AKernelWithNoIdThatStoresByAnExchangeRunsOnce) {
  const Bound b =
      fitted("global const float* in, global int* total, int n",
             "int sum = 0; for (int i = 0; i < n; ++i) sum += in[i]; atomic_xchg(total, sum);", {"in.file=30x44.npy"});
  EXPECT_THAT(b.global(), ElementsAre(1));
}

TEST(Filling, BinsThatWorkItemsClearAreNotAsManyAsThose) {
  const Bound b = fitted("global const uchar* in, global int* histogram, local int* own, int num_bins",
                         "int i = get_local_id(0); if (i < num_bins) own[i] = 0; barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "atomic_inc(&own[in[X] * num_bins / 256]); barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "if (i < num_bins) atomic_add(&histogram[i], own[i]);",
                         {"in.file=64x96.npy"});
  EXPECT_EQ(b.value("num_bins"), 256);
}

TEST(Filling, AGroupSpansTheIdThatIndexesItsLocalMemory) {
  const Bound b = fitted("global const float* in, global float* out, local float* row, int side",
                         "for (int i = 4 * Y; i < 4 * Y + 4; ++i) row[i] = in[X * side + i];\n"
                         "barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "for (int i = 4 * Y; i < 4 * Y + 4; ++i) out[X * side + i] = row[side - 1 - i];",
                         {"in.file=40x96.npy"});
  EXPECT_THAT(b.global(), ElementsAre(40, 24));
  EXPECT_THAT(b.passes[0].local, ElementsAre(1, 24));
}

TEST(Filling, APaddingStartsAtHalfOfTheWeightsWindow) {
  const auto paddingBeside = [](const std::string& weights) {
    return fitted("global const float* in, global const float* weights, global float* out, int pad",
                  "out[X] = in[X] * weights[0] + pad;", {"in.file=100.npy", "weights.file=" + weights})
        .value("pad");
  };
  EXPECT_EQ(paddingBeside("8x4x3x3.npy"), 1);
  EXPECT_EQ(paddingBeside("8x4x7x7.npy"), 3);
}

TEST(Filling, APictureThatIsDrawnFromListsDoubtsItsSizeUntilThatIsSaid) {
  const std::string arguments = "global const float* sites, write_only image2d_t out, int n";
  const std::string body =
      "float d = 1e9f; for (int i = 0; i < n; ++i) d = fmin(d, hypot(sites[i] - X, Y));\n"
      "write_imagef(out, (int2)(X, Y), d);";
  EXPECT_THAT(fitted(arguments, body, {"sites.file=20.npy"}).messages(), HasSubstr("how large the picture is"));
  EXPECT_THAT(bound(arguments, body, {"sites.file=20.npy"}).messages(), IsEmpty());
}

TEST(Filling, ARowThatStartsAsThePhotographIsSaidTo) {
  const std::string sieve = "if (flags[X] == 0) flags[X] = 1;";
  EXPECT_THAT(bound("global char* flags", sieve, {}, Extent{500, 1}).messages(), HasSubstr("flags.fill=0"));
  EXPECT_THAT(bound("global char* flags", sieve, {"flags.fill=0"}, Extent{500, 1}).messages(), IsEmpty());
}

TEST(Filling, ASizeThatIsPassedByPointerIsAskedForWithTheNumberThatFits) {
  const Bound b = fitted("global const float* in, global const float* matrix, global int* fan_in, global float* out",
                         "float sum = 0; for (int i = 0; i < *fan_in; ++i) sum += in[i] * matrix[X * *fan_in + i];\n"
                         "out[X] = sum;",
                         {"in.file=120.npy", "matrix.file=84x120.npy"});
  EXPECT_EQ(b["fan_in"].need, "values");
  ASSERT_EQ(b["fan_in"].offers.size(), 1);
  EXPECT_EQ(b["fan_in"].offers[0].settings.at(0).second, "120");
}

TEST(Filling, APatchIsPastedIntoALargerCanvas) {
  const Bound b =
      fitted("global float* canvas, global const float* patch, int across, int patch_width",
             "canvas[Y * across + X] = patch[Y * patch_width + X];", {"canvas.file=64x64.npy", "patch.file=16x24.npy"});
  EXPECT_THAT(b.global(), ElementsAre(24, 16));
  EXPECT_EQ(b.value("across"), 64);
}

}  // namespace
}  // namespace kiln
