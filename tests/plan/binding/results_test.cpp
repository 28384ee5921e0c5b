// Results keep the size that was asked for, or that of the input whose inside they fill.
#include "tests/plan/binding/bound.h"

namespace kiln {
namespace {

using testing::ElementsAre;

TEST(Results, EveryRowOfASizeThatIsSaidGetsAWorkItem) {
  const Bound b = bound("int N_STEPS, global float* paths",
                        "for (int t = 0; t < N_STEPS; ++t) paths[X * N_STEPS + t] = t;", {}, Extent{30, 1000});
  EXPECT_THAT(b.global(), ElementsAre(1000));
}

TEST(Results, AFlatFilterThatSkipsTheFirstAndLastRowKeepsThem) {
  const Bound b = fitted("global const uchar* in, global uchar* out, int W, int H",
                         "int row = W * 3, i = X;\n"
                         "if (i >= row && i < row * (H - 1)) out[i] = in[i - row] + in[i + row];",
                         {"in.file=colours.npy"});
  EXPECT_EQ(b.resource("out").shape.extent, (Extent{12, 9}));
  EXPECT_EQ(b.channels("out"), 3);
}

TEST(Results, EachRowOfATableThatDataPicksFromGetsOne) {
  const Bound b = fitted("global const float* data, global const int* picks, global float* out, int numA, int numB",
                         "if (X >= numB) return; float sum = 0;\n"
                         "for (int i = 0; i < 9; ++i) sum += data[X * numA + picks[i]];\nout[X] = sum;",
                         {"data.file=500x6.npy", "picks.file=9.npy"});
  EXPECT_THAT((std::array{b.value("numA"), b.value("numB")}), ElementsAre(6, 500));
}

}  // namespace
}  // namespace kiln
