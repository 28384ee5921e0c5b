// The kernels in fixtures/pitfalls.cu.
#include "tests/code/cuda/fixture_rows.h"

namespace kiln::cuda_test::features {
namespace {

void expectSevens(const std::string& kernel) {
  Preset preset = kernelOf("pitfalls.cu", kernel, {{"out.count", "64"}});
  preset.global = preset.local = {"64"};
  EXPECT_THAT(resultsOf(preset), testing::Each(7));
}

TEST(CudaPitfalls, AReferenceSeesAWriteToOneOfItsMembers) { expectSevens("referenceToAWhole"); }

TEST(CudaPitfalls, AReferenceSeesAWriteToSharedMemory) { expectSevens("referenceToSharedMemory"); }

TEST(CudaPitfalls, AReferenceSeesAWriteToACapture) { expectSevens("referenceToACapture"); }

TEST(CudaPitfalls, AReferenceMayBeKeptInAnObject) { expectSevens("referenceThatIsKept"); }

TEST(CudaPitfalls, AReturnedReferenceFollowsItsMember) { expectSevens("referenceThatIsReturned"); }

TEST(CudaPitfalls, ADeviceVariableIsWrittenThroughAReference) { expectSevens("outerVariableByReference"); }

TEST(CudaPitfalls, ADeviceArrayIsWrittenThroughAPointer) { expectSevens("outerArrayByPointer"); }

TEST(CudaPitfalls, TheHostsCopyReplacesAnInitialValue) { expectSevens("constantThatTheHostReplaces"); }

TEST(CudaPitfalls, ABoolInMemoryIsZeroOrOne) { expectSevens("storedBool"); }

TEST(CudaPitfalls, AReturnEndsAnEndlessLoopOfBarriers) { expectSevens("endlessLoopThatReturns"); }

TEST(CudaPitfalls, ASteadyReturnEndsItAfterSomeThreadsHaveLeft) { expectSevens("steadyReturnAfterAnother"); }

TEST(CudaPitfalls, ATileShufflesVectors) { expectSevens("shuffledVector"); }

}  // namespace
}  // namespace kiln::cuda_test::features
