// Kernels that take their id apart into rows, columns, lanes or bits.
#include "tests/plan/binding/bound.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Digits, AnInsetThatConditionsOnTheColumnAndTheRowPickIsSeenToBeRead) {
  const Bound b = fitted("global const float* back, global const float* inset, global float* out",
                         "int x = X % 90 - 50, y = X / 90 - 45;\n"
                         "out[X] = x >= 0 && x < 20 && y >= 0 && y < 10 ? inset[y * 20 + x] : back[X];",
                         {"back.file=60x90.npy", "inset.file=10x20.npy"});
  EXPECT_THAT(b.global(), ElementsAre(5400));
  EXPECT_THAT(b.messages(), IsEmpty());
}

TEST(Digits, TheFirstLaneOfEachTeamTakesAnEntry) {
  const Bound b = fitted("global const float* in, global float* out", "if (X % 32 == 0) out[X / 32] = 2 * in[X / 32];",
                         {"in.file=10.npy"});
  EXPECT_THAT(b.global(), ElementsAre(320));
  EXPECT_EQ(b.resource("out").shape.extent.count(), 10);
}

TEST(Digits, EachBitOfAWordGetsAWorkItem) {
  const Bound b =
      fitted("global const uint* in, global uint* out, int words",
             "atomic_or(&out[Y * words + (X >> 5)], in[Y * words + (X >> 5)] & 1u << (X & 31));", {"in.file=50x6.npy"});
  EXPECT_THAT(b.global(), ElementsAre(192, 50));
}

TEST(Digits, OneIdThatSkipsTheBorderRunsOverTheInside) {
  const Bound b = fitted("global const float* in, global float* out", "int i = X + 41 + X / 38 * 2; out[i] = in[i];",
                         {"in.file=40x40.npy"});
  EXPECT_THAT(b.global(), ElementsAre(38 * 38));
}

TEST(Digits, AGroupTakesOneMatrixOfABatch) {
  const Bound b = fitted("global const float* in, global float* out, local float* plane, int side, int planes",
                         "int place = get_local_id(0), first = (get_global_id(2) * planes + Y) * side * side;\n"
                         "plane[place] = in[first + X]; barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "out[first + X] = plane[place % side * side + place / side];",
                         {"in.file=5x3x12x12.npy"});
  EXPECT_THAT(b.global(), ElementsAre(144, 3, 5));
  EXPECT_THAT(b.passes[0].local, ElementsAre(144, 1, 1));
}

TEST(Digits, NumbersThatPlaceAnIdInThePictureAreItsSidesUnderAnyName) {
  const Bound flat =
      bound("global float4* out, int across, int down",
            "int id = X; out[id] = (float4)(id % across / (float) across, id / across / (float) down, 0, 1);");
  EXPECT_THAT((std::array{flat.value("across"), flat.value("down")}), ElementsAre(12, 8));
  const Bound grid = bound("write_only image2d_t out, int across, int down",
                           "write_imagef(out, (int2)(X, Y), (float4)(X / (float) across, Y / (float) down, 0, 1));");
  EXPECT_THAT((std::array{grid.value("across"), grid.value("down")}), ElementsAre(12, 8));
}

TEST(Digits, APeriodIsNoSide) {
  const Bound b = bound("write_only image2d_t out, int period",
                        "write_imagef(out, (int2)(X, Y), sin(X / (float) period) + sin(Y / (float) period));");
  EXPECT_EQ(b["period"].origin, Origin::Defaulted);
}

TEST(Digits, AMirrorInPlaceRunsOverHalfSinceEachWorkItemSwapsTwoCells) {
  const Bound b = fitted("global float* cells, int width, int height",
                         "int other = (height - 1 - X / width) * width + X % width;\n"
                         "float own = cells[X]; cells[X] = cells[other]; cells[other] = own;",
                         {"cells.file=30x44.npy"});
  EXPECT_THAT(b.global(), ElementsAre(15 * 44));
}

TEST(Digits, ABankOfFiltersGetsARunOfWorkItemsForEach) {
  const Bound b = fitted(
      "global const float* before, global const float* in, global const float* bank,"
      "global float* out, int taps, int length",
      "float sum = 0; for (int i = 0; i < taps; ++i) { int at = X % length - i;\n"
      "  sum += bank[X / length * taps + i] * (at < 0 ? before[at + length] : in[at]); }\n"
      "out[X] = sum;",
      {"before.file=512.npy", "in.file=512.npy", "bank.file=6x21.npy"});
  EXPECT_EQ(b.value("taps"), 21);
  EXPECT_THAT(b.global(), ElementsAre(6 * 512));
}

}  // namespace
}  // namespace kiln
