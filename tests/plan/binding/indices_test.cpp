// What binding makes of a kernel's index arithmetic. rgb.png is 12×8, and gray.png is 5×3.
#include "tests/plan/binding/bound.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Bound withoutSize(const std::string& arguments, const std::string& body, const Sets& sets = {}) {
  return bound(arguments, body, sets, {});
}

TEST(Indices, GiveTheSidesOfAProductWhateverTheyAreCalled) {
  const Sets matrices{"p.size=5,3", "p.fill=i", "q.size=7,5", "q.fill=i"};
  const char* arguments = "global const float* p, global const float* q, global float* r, int u, int v, int z";
  const Bound byCell = withoutSize(
      arguments, "if (Y < u && X < z) for (int k = 0; k < v; ++k) r[Y * z + X] += p[Y * v + k] * q[k * z + X];",
      matrices);
  EXPECT_THAT((std::array{byCell.value("u"), byCell.value("v"), byCell.value("z")}), ElementsAre(3, 5, 7));
  EXPECT_EQ(byCell["v"].origin, Origin::Derived);
  EXPECT_EQ(byCell.resource("r").shape.extent, (Extent{7, 3}));
  EXPECT_THAT(byCell.diagnostics, IsEmpty()) << byCell.messages();

  const Bound flat =
      withoutSize(arguments, "for (int k = 0; k < v; ++k) r[X] += p[X / z * v + k] * q[k * z + X % z];", matrices);
  EXPECT_THAT(flat.global(), ElementsAre(21));
  EXPECT_EQ(flat.value("v"), 5);
}

TEST(Indices, AreFollowedThroughHelpersWalkingPointersAndEarlyReturns) {
  const Bound b = boundPreset(
      kernelOf("global const uchar* in, global int* out, int across, int down",
               "if (X >= down) return; global const uchar* at = rowOf(in, X, across); int sum = 0;\n"
               "for (int left = across; left > 0; --left) sum += *at++;\nout[X] = sum;",
               "global const uchar* rowOf(global const uchar* p, int y, int length) { return p + y * length; }\n"),
      {"in.file=gray.png"});
  EXPECT_EQ(b.value("across"), 5);
  EXPECT_EQ(b.value("down"), 3);
  EXPECT_EQ(b.resource("out").shape.extent.count(), 3);
}

TEST(Indices, LeaveADimensionThatTheKernelIgnoresAtOne) {
  const Bound b =
      withoutSize("global uint* rows, int width, int height",
                  "if (Y < height) for (int i = 1; i < width; ++i) rows[Y * width + i] += rows[Y * width + i - 1];",
                  {"rows.size=17,30", "rows.fill=i"});
  EXPECT_THAT(b.global(), ElementsAre(1, 30));
}

TEST(Indices, GiveAGroupTheWholeRowThatAGlobalIdRunsThroughInLocalMemory) {
  const Bound b = withoutSize("global const float* in, global float* out, int width, local float* line",
                              "line[X] = in[Y * width + X]; barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "out[Y * width + X] = line[X > 0 ? X - 1 : 0];",
                              {"in.size=80,48", "in.fill=i"});
  EXPECT_THAT(b.passes.at(0).local, ElementsAre(80, 1));
}

TEST(Indices, ThatShiftEachRowStillTakeThePicturesOwnWidth) {
  for (const std::string shift : {"Y / 3", "(Y % 2 == 0 ? 2 : -2)", "(Y / 3 % 2 == 0 ? 2 : -2)"}) {
    const Bound b =
        withoutSize("global const float* in, global float* out, int width, int height",
                    "out[Y * width + X] = in[Y * width + clamp((int)X + (int)(" + shift + "), 0, width - 1)];",
                    {"in.size=80,48", "in.fill=i"});
    EXPECT_EQ(b.messages(), "") << shift;
    EXPECT_EQ(b.global(), (Range{80, 48})) << shift;
  }
}

TEST(Indices, ThatWriteALaterRowGetAnOutputThatReachesIt) {
  const Bound b = withoutSize("global const float* in, global float* out, int row, int n",
                              "if (X < n) out[X + n * row] = in[X];", {"in.file=list.npy", "row=3"});
  EXPECT_GE(b.resource("out").shape.extent.count(), 4 * 7);
}

TEST(Indices, AreDoubtedWhereNothingTellsTheLastSideOfTheRange) {
  const Bound b = withoutSize("global const float* in, global float* out, int width, int height",
                              "int z = get_global_id(2); out[(z * height + Y) * width + X] = in[Y * width + X] + z;",
                              {"in.file=gray.png"});
  EXPECT_THAT(b.messages(), HasSubstr("cannot confirm"));
}

TEST(Indices, OfATiledTransposeReachTheLastPartOfATile) {
  const Bound b = withoutSize("global const float* in, global float* out, int p, int q",
                              "local float tile[16][17]; int u = get_local_id(0), v = get_local_id(1);\n"
                              "int x = get_group_id(0) * 16 + u, y = get_group_id(1) * 16 + v;\n"
                              "if (x < q && y < p) tile[v][u] = in[y * q + x];\n"
                              "barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "x = get_group_id(1) * 16 + u; y = get_group_id(0) * 16 + v;\n"
                              "if (x < p && y < q) out[y * p + x] = tile[u][v];",
                              {"in.size=50,35", "in.fill=i"});
  EXPECT_THAT((std::array{b.value("p"), b.value("q")}), ElementsAre(35, 50));
  EXPECT_EQ(b.resource("out").shape.extent.count(), 35 * 50);
}

TEST(Indices, ReachTheLastResultWhereOneLaneOfEachWarpWritesIt) {
  const Bound b = withoutSize("global const float* in, global float* out, int rows",
                              "int row = (get_group_id(0) * get_local_size(0) + get_local_id(0)) >> 5;\n"
                              "if (row >= rows) return;\n"
                              "if ((get_local_id(0) & 31) == 0) out[row] = in[row];",
                              {"in.count=500", "in.fill=i", "rows=500"});
  EXPECT_EQ(b.resource("out").shape.extent.count(), 500);
}

TEST(Indices, AreFollowedOffTheDiagonalOfAllPairs) {
  const Bound b =
      withoutSize("global const float* p, global float* out, int n",
                  "if (X < n && Y < n && X != Y) out[X * n + Y] = p[X] - p[Y];", {"p.count=50", "p.fill=i"});
  EXPECT_THAT(b.global(), ElementsAre(50, 50));
  EXPECT_THAT(b.diagnostics, IsEmpty()) << b.messages();
}

TEST(Indices, OfAStencilThatAddsItsOwnBorderRunOverTheInside) {
  const Bound b =
      withoutSize("global const float* in, global float* out, int width",
                  "int at = (Y + 1) * width + X + 1; out[at] = in[at - width - 1] + in[at] + in[at + width + 1];",
                  {"in.size=40,30", "in.fill=i"});
  EXPECT_THAT(b.global(), ElementsAre(38, 28));
  EXPECT_EQ(b.resource("out").shape.extent, (Extent{40, 30}));
}

TEST(Indices, OfAnImageGiveTheSizeOfItsGroups) {
  const Bound b =
      bound("write_only image2d_t out",
            "int2 p = (int2)(get_group_id(0) * 8 + get_local_id(0), get_group_id(1) * 4 + get_local_id(1));\n"
            "write_imagef(out, p, (float4)(1));",
            {}, Extent{32, 32});
  EXPECT_THAT(b.plan->launches.at(0).local, ElementsAre(8, 4));
}

TEST(Indices, DoNotMakeACountOfOneSilently) {
  const Bound b = withoutSize("int n, global int* hits", "if (X < n) atomic_inc(hits);", {"hits.count=1"});
  EXPECT_THAT(b.messages(), HasSubstr("n = 1"));
}

TEST(Indices, LeaveALocalArgumentThatIsNeverUsedWithoutAQuestion) {
  const Bound b = withoutSize("global float* out, local float* spare", "out[X] = 1;");
  EXPECT_THAT(b.diagnostics, IsEmpty()) << b.messages();
}

TEST(Indices, SizeTheOutputAndTheRangeOfAFilterThatHalves) {
  const Bound b = withoutSize("global const float4* in, global float4* out, int width",
                              "int at = 2 * Y * width + 2 * X;\n"
                              "out[Y * (width / 2) + X] = in[at] + in[at + 1] + in[at + width] + in[at + width + 1];",
                              {"in.file=rgb.png"});
  EXPECT_THAT(b.global(), ElementsAre(6, 4));
  EXPECT_EQ(b.resource("out").shape.extent, (Extent{6, 4}));
}

TEST(Indices, GiveEachItemItsRoomAlsoWhereDataDecidesHowMuchItUses) {
  const Bound b =
      withoutSize("global const int* in, global int* out",
                  "int found = 0; for (int k = 0; k < 20; ++k) if (in[X] % (k + 1) == 0) out[X * 20 + found++] = k;",
                  {"in.values=4,6,9"});
  EXPECT_EQ(b.resource("out").shape.extent.count(), 60);
}

TEST(Indices, SizeLocalMemoryAndTheGroupOfATileWithAHalo) {
  const Bound pointer = withoutSize("global const float* in, global float* out, local float* held",
                                    "int l = get_local_id(0); held[2 * l + 1] = in[X]; out[X] = held[2 * l];",
                                    {"in.count=64", "in.fill=i"});
  EXPECT_EQ(std::get<LocalArgument>(pointer.plan->launches[0].arguments[2]).bytes, 2 * 64 * sizeof(float));

  const Bound tiled = withoutSize("global const uchar* in, global uchar* out, int width, int height", R"(
    local uchar tile[6][6];
    int u = get_local_id(0), v = get_local_id(1), x = get_group_id(0) * 4 + u - 1, y = get_group_id(1) * 4 + v - 1;
    tile[v][u] = x >= 0 && y >= 0 && x < width && y < height ? in[y * width + x] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (u > 0 && v > 0 && u < 5 && v < 5 && x < width && y < height) out[y * width + x] = tile[v + 1][u + 1];)",
                                  {"in.file=rgb.png"});
  EXPECT_THAT(tiled.passes[0].local, ElementsAre(6, 6));
  EXPECT_GE(tiled.global()[0], 18);
}

TEST(Indices, FitAPictureThatEndsInsideAGroup) {
  const Bound b = withoutSize("global const uchar* in, global uchar* out, int width, int height", R"(
    int x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_group_id(1) * 2 + get_local_id(1);
    if (x < width && y < height) out[y * width + x] = in[y * width + x];)",
                              {"in.file=gray.png"});
  EXPECT_EQ(b.resource("out").shape.extent, (Extent{5, 3}));
  EXPECT_THAT(b.diagnostics, IsEmpty()) << b.messages();
}

TEST(Indices, LeaveARoundedUpRangeOverClampedReadsAsItIs) {
  Preset preset = kernelOf("global const float4* in, global float4* out, int width, int height",
                           "float4 seen = in[min((int)Y, height - 1) * width + min((int)X, width - 1)];\n"
                           "if (X < width && Y < height) out[Y * width + X] = seen;");
  preset.local = {"8", "8"};
  preset.roundUp = true;
  const Bound b = boundPreset(preset, {"in.file=rgb.png"});
  EXPECT_THAT(b.global(), ElementsAre(16, 8));
  EXPECT_THAT(b.diagnostics, IsEmpty()) << b.messages();
}

TEST(Indices, SizeAnImageByTheListsThatItsAxesRead) {
  const Bound b = withoutSize("global const float* re, global const float* im, write_only image2d_t out",
                              "write_imagef(out, (int2)(X, Y), (float4)(re[X], im[Y], 0, 1));",
                              {"re.values=1,2,3,4,5", "im.values=1,2,3"});
  EXPECT_EQ(b.resource("out").shape.extent, (Extent{5, 3}));
}

TEST(Indices, NeverHideAnOverrunButDoFindABorderThatThePitchShows) {
  const Bound shifted = withoutSize("global const int* in, global int* out, int n",
                                    "if (X < n) out[X] = in[X] + in[X + 1];", {"in.values=1,2,3,4,5"});
  EXPECT_EQ(shifted.value("n"), 5);
  EXPECT_THAT(shifted.messages(), HasSubstr("reads outside 'in'"));

  const auto blurred = [](const std::string& pitch) {
    return withoutSize("global const float4* in, global float4* out, int width, int height",
                       "if (X < width && Y < height) for (int j = 0; j < 3; ++j) for (int i = 0; i < 3; ++i)\n"
                       "out[Y * width + X] += in[(Y + j) * " +
                           pitch + " + X + i];",
                       {"in.file=rgb.png"});
  };
  EXPECT_EQ(blurred("width").resource("out").shape.extent, (Extent{12, 8}));
  EXPECT_EQ(blurred("(width + 2)").resource("out").shape.extent, (Extent{10, 6}));
}

TEST(Indices, LeaveNoDoubtUnsaid) {
  const Bound oblong =
      withoutSize("global const uchar* in, global uchar* out, int side",
                  "if (X < side && Y < side) out[Y * side + X] = in[X * side + Y];", {"in.file=gray.png"});
  EXPECT_THAT(oblong.messages(), HasSubstr("side = "));

  const Bound repeated =
      withoutSize("global const int* in, global int* out, int copies",
                  "for (int k = 0; k < copies; ++k) out[X * copies + k] = in[X];", {"in.values=1,2"});
  EXPECT_EQ(repeated["copies"].origin, Origin::Defaulted);
  EXPECT_THAT(repeated.messages(), HasSubstr("copies = "));
  EXPECT_EQ(repeated.resource("out").shape.extent.count(), 2 * repeated.value("copies"));
}

TEST(Defaults, EncloseAnAreaAndLetAFractalRun) {
  const Bound b = bound("global float* out, float xmin, float xmax, int patience, int taps", R"(
    float z = xmin + xmax * X; int i = 0;
    for (; i < patience; ++i) { z = z * z + 0.2f; if (z > 4) break; }
    for (int k = 0; k < taps; ++k) z /= 2;
    out[X] = i + z;)");
  EXPECT_LT(b.value("xmin"), b.value("xmax"));
  EXPECT_EQ(b.value("patience"), 256);
  EXPECT_EQ(b.value("taps"), 3);
}

TEST(Planes, OfOneColourFileFillInputsNamedAfterThem) {
  const Bound b = withoutSize("global uchar* r, global uchar* g, global uchar* b, global uchar* out",
                              "out[X] = r[X] + g[X] + b[X];", {"r.file=rgb.png"});
  EXPECT_EQ(b.resource("b").contents.file, "rgb.png");
  EXPECT_EQ(b.resource("b").contents.plane, 2);
}

TEST(Kernels, ThatAnIfdefLeavesOutNameIt) {
  Preset preset = kernelOf("global int* out", "out[X] = 1;", "#ifdef EXTRAS\nkernel void fancy() {}\n#endif\n");
  preset.kernel = "fancy";
  EXPECT_THAT(boundPreset(preset).messages(), HasSubstr("#ifdef EXTRAS"));
}

}  // namespace
}  // namespace kiln
