// What Kiln takes from the host code in a CUDA file.
#include "tests/code/cuda/trial.h"

namespace kiln::cuda_test {
namespace {

using testing::ElementsAre;

// Every thread tells the sides of its block, by way of shared memory.
const std::string kTellsItsBlock = R"(
  __global__ void k(int* out) {
    __shared__ int sides;
    if (threadIdx.x + threadIdx.y == 0) sides = 100 * blockDim.x + blockDim.y;
    __syncthreads();
    out[(blockIdx.y * blockDim.y + threadIdx.y) * 12 + blockIdx.x * blockDim.x + threadIdx.x] = sides;
  }
)";

double blockUnder(const std::string& host, const std::vector<std::string>& local = {}) {
  Preset preset = presetOf(kTellsItsBlock + host, {{"out.count", "144"}});
  preset.global = {"12", "12"};
  preset.local = local;
  return resultsOf(preset).at(0);
}

TEST(CudaHost, TheBlockIsThatOfTheLaunch) {
  EXPECT_EQ(blockUnder("void f(int* p) { k<<<4, dim3(3, 2)>>>(p); }"), 302);
  EXPECT_EQ(blockUnder("#define W 6\nvoid f(int* p) { const int h = W / 2; dim3 b(W, h), g(2, 4); k<<<g, b>>>(p); }"),
            603);
  EXPECT_EQ(blockUnder("void f(int* p) { dim3 b; b.x = 2; b.y = 6; k<<<1, b>>>(p); }"), 206);
  EXPECT_EQ(blockUnder("void f(int* p, int t) { k<<<1, t>>>(p); }\nint main() { std::cout << 1; f(0, 3); }"), 301);
}

TEST(CudaHost, ALocalSizeThatIsSetComesFirst) {
  EXPECT_EQ(blockUnder("void f(int* p) { k<<<4, dim3(3, 2)>>>(p); }", {"2", "4"}), 204);
}

TEST(CudaHost, ABlockThatChangesIsNoConstant) {
  for (const char* change : {"t *= 2;", "if (p) t = 6;", "ask(&t);"}) {
    const Preset preset = presetOf(kTellsItsBlock + "void f(int* p) { int t = 3; " + change + " k<<<1, t>>>(p); }");
    EXPECT_THAT(read(preset).units.at(0).analysis.kernels.at(0).hostBlock, testing::IsEmpty()) << change;
  }
}

const std::string kWeighted = R"(
  __constant__ float weights[4];
  __constant__ float bias;
  __global__ void k(float* out, int n, float gain) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = gain * weights[i] + bias;
  }
  void launch(float* out) {
    const float mine[] = {1, -2, 1.0f / 4};
    float shift = 10;
    cudaMemcpyToSymbol(weights, mine, sizeof(mine));
    cudaMemcpyToSymbol(bias, &shift, sizeof(float));
    k<<<8, 128>>>(out, 1000, 3.0f);
  }
)";

TEST(CudaHost, TablesAndFloatsAreWhatItPasses) {
  EXPECT_THAT(resultsOf(presetOf(kWeighted, {{"out.count", "4"}})), ElementsAre(13, 4, 10.75, 10));
}

TEST(CudaHost, WhatIsSetComesBeforeItsTablesAndFloats) {
  const Preset preset = presetOf(kWeighted, {{"out.count", "4"}, {"weights.fill", "i"}, {"gain", "2"}, {"bias", "1"}});
  EXPECT_THAT(resultsOf(preset), ElementsAre(1, 3, 5, 7));
}

TEST(CudaHost, ATextureIsReadAsItsDescriptionSays) {
  const Preset preset =
      presetOf(R"(
    __global__ void k(cudaTextureObject_t ramp, float* out) { out[0] = tex2D<float>(ramp, 1.5f, 0.5f); }
    void describe() {
      cudaTextureDesc how = {};
      how.addressMode[0] = cudaAddressModeWrap;
      how.filterMode = cudaFilterModeLinear;
      how.normalizedCoords = 1;
    })",
               {{"out.count", "1"}, {"ramp.size", "4x1"}, {"ramp.format", "float"}, {"ramp.fill", "x"}});
  // 1.5 wraps to the middle, which lies between the texels 1 and 2.
  EXPECT_THAT(resultsOf(preset), ElementsAre(1.5));
}

}  // namespace
}  // namespace kiln::cuda_test
