// Local sizes that follow from what a kernel does, where it has no local memory to tell them.
#include "tests/plan/binding/bound.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kScanInPlace =
    "for (int step = 1; step < get_global_size(0); step *= 2) {\n"
    "  if ((X + 1) % (2 * step) == 0) sums[X] += sums[X - step];\n"
    "  barrier(CLK_GLOBAL_MEM_FENCE); }";

TEST(Groups, AScanAcrossBarriersInGlobalMemoryRunsAsOne) {
  EXPECT_THAT(fitted("global float* sums", kScanInPlace, {"sums.file=128.npy"}).passes[0].local, ElementsAre(128));
}

TEST(Groups, SuchAScanThatIsTooLongForOneIsDoubted) {
  EXPECT_THAT(fitted("global float* sums", kScanInPlace, {"sums.file=1024.npy"}).messages(),
              HasSubstr("do not fit into one"));
}

TEST(Groups, ABarrierThatOrdersNothingLeavesThemToTheDriver) {
  const Bound b = fitted("global float* sums", "sums[X] *= 2; barrier(CLK_GLOBAL_MEM_FENCE);", {"sums.file=1024.npy"});
  EXPECT_THAT(b.passes[0].local, IsEmpty());
  EXPECT_THAT(b.messages(), IsEmpty());
}

TEST(Groups, AKernelThatWorksOutItsGroupIsGivenTheSizeThatWasSolvedWith) {
  const Bound b = fitted("global const float* in, global const float* sums, global float* out",
                         "out[X] = in[X] + sums[X / get_local_size(0)];", {"in.file=2048.npy", "sums.file=8.npy"});
  EXPECT_THAT(b.passes[0].local, ElementsAre(256));
}

TEST(Groups, AKernelThatTakesTheirNumberForThatOfItsWorkItemsGetsGroupsOfOne) {
  const Bound b = bound("global int* out, int width, int height",
                        "for (int y = 0; y < height; ++y)\n"
                        "  for (int x = X; x < X + width / get_num_groups(0); ++x) out[y * width + x] = x;",
                        {}, Extent{128, 96});
  EXPECT_THAT(b.global(), ElementsAre(128));
  EXPECT_THAT(b.passes[0].local, ElementsAre(1));
}

}  // namespace
}  // namespace kiln
