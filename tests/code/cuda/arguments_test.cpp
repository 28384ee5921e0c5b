// Arguments whose types OpenCL lacks, or lays out otherwise, as the user sees them.
#include "tests/code/cuda/trial.h"

namespace kiln::cuda_test {
namespace {

using testing::ElementsAre;

TEST(CudaArguments, ACastToThreeVectorsFindsThemPacked) {
  for (const std::string type : {"uchar", "float"}) {
    const std::string code = R"(
      __global__ void k(const T* in, T* out) {
        T3 pixel = ((const T3*)in)[threadIdx.x];
        ((T3*)out)[threadIdx.x] = {pixel.z, pixel.y, pixel.x};
      })";
    Preset preset = presetOf(code, {{"in.values", "1,2,3,4,5,6"}, {"out.count", "6"}});
    preset.defines = {{"T", type}, {"T3", type + "3"}};
    preset.global = preset.local = {"2"};
    EXPECT_THAT(resultsOf(preset), ElementsAre(3, 2, 1, 6, 5, 4)) << type;
  }
}

TEST(CudaArguments, PackedTriplesAreStillVectors) {
  Preset preset =
      presetOf("__global__ void k(float3* out) { ((float*)out)[threadIdx.x] = threadIdx.x; }", {{"out.count", "2"}});
  preset.global = preset.local = {"6"};
  EXPECT_THAT(resultsOf(preset), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(CudaArguments, HalvesAreSetAndReadAsNumbers) {
  const std::string code =
      "__global__ void k(const __half* in, __half* out, __half gain) { out[threadIdx.x] = in[threadIdx.x] * gain; }";
  EXPECT_THAT(resultsOf(presetOf(code, {{"in.values", "1,-2.5"}, {"gain", "0.5"}})), ElementsAre(0.5, -1.25));
}

TEST(CudaArguments, RandomStatesThatNothingSetUpTakeSeedZeroAndTheirThreadsStream) {
  Preset preset = presetOf(R"(
    __global__ void k(curandState* states, int* out) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      curandState own;
      curand_init(0, i, 0, &own);
      out[i] = curand(&states[i]) == curand(&own);
    })",
                           {{"out.count", "4"}});
  EXPECT_THAT(resultsOf(preset), ElementsAre(1, 1, 1, 1));
}

bool isReadAtFractions(const std::string& across, const std::string& down) {
  const Code code = read(presetOf(
      "__global__ void k(cudaTextureObject_t in, float* out, int dstW, int dstH, int srcW, int srcH, int scale) {"
      "  int x = threadIdx.x, y = threadIdx.y; if (x >= dstW || y >= dstH) return;"
      "  float u = " +
      across + ", v = " + down + "; out[y * dstW + x] = tex2D<float>(in, u, v); }"));
  const bool isNormalised = code.units[0].program.text.find("normalized=true") != std::string::npos;
  EXPECT_EQ(testing::Value(linesOf(code.diagnostics), saysOnLine(1, "is read at fractions")), isNormalised);
  return isNormalised;
}

TEST(CudaArguments, ATextureIsNormalisedWhereIndicesAreDividedByTheirBounds) {
  EXPECT_TRUE(isReadAtFractions("(x + 0.5f) / dstW", "(y + 0.5f) / dstH"));
  EXPECT_TRUE(isReadAtFractions("x / (float)(dstW - 1)", "y / (float)(dstH - 1)"));
}

TEST(CudaArguments, OtherQuotientsStayInTexels) {
  EXPECT_FALSE(isReadAtFractions("(float)x * srcW / dstW", "(float)y * srcH / dstH"));
  EXPECT_FALSE(isReadAtFractions("(float)x / dstW * srcW", "(float)y / dstH * srcH"));
  EXPECT_FALSE(isReadAtFractions("(float)x / scale", "(float)y / scale"));
  EXPECT_FALSE(isReadAtFractions("(float)x / dstW", "y"));
  EXPECT_FALSE(isReadAtFractions("(float)x / dstW * 512", "(float)y / dstH * 512"));
}

}  // namespace
}  // namespace kiln::cuda_test
