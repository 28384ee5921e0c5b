// What Kiln takes from the host code in a CUDA file.
#include <numeric>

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

TEST(CudaHost, ABlockThatAnotherFilePassesIsNotKnown) {
  const Preset preset = presetOf(kTellsItsBlock + "void f(int* p, dim3 grid, dim3 block) { k<<<grid, block>>>(p); }");
  EXPECT_THAT(read(preset).units.at(0).analysis.kernels.at(0).hostBlock, testing::IsEmpty());
}

TEST(CudaHost, TheFirstLineOfANotebooksCellIsNoCode) {
  EXPECT_THAT(
      resultsOf(presetOf("%%cuda\n__global__ void k(int* out) { out[threadIdx.x] = 7; }", {{"out.count", "2"}})),
      ElementsAre(7, 7));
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

TEST(CudaHost, ATableIsPaddedToItsDeclaredLength) {
  const Preset preset = presetOf(kWeighted, {{"out.count", "4"}, {"weights.values", "1,2"}});
  const Plan plan = engineFor().bind(preset, read(preset)).plan.value();
  EXPECT_THAT(plan.find("weights")->contents.values, ElementsAre("1", "2", "0", "0"));
}

TEST(CudaHost, WhatIsSetComesBeforeItsTablesAndFloats) {
  const Preset preset = presetOf(kWeighted, {{"out.count", "4"}, {"weights.fill", "i"}, {"gain", "2"}, {"bias", "1"}});
  EXPECT_THAT(resultsOf(preset), ElementsAre(1, 3, 5, 7));
}

const std::string kTemplate =
    "template <class T, int N = 2> __global__ void k(float* out, T* unused) { *out = sizeof(T) * N; }\n";

double instanceUnder(const std::string& host, const std::string& kernel = "") {
  Preset preset = presetOf(kTemplate + host, {{"out.count", "1"}, {"unused.count", "1"}, {"unused.fill", "0"}});
  preset.kernel = kernel;
  return resultsOf(preset).at(0);
}

TEST(CudaHost, ATemplatesInstanceIsThatOfTheLaunch) {
  EXPECT_EQ(instanceUnder("void f(float* p) { const int n = 5; k<short, n><<<1, 1>>>(p, 0); }"), 10);
  EXPECT_EQ(instanceUnder("void f(float* p) { char* q; k<<<1, 1>>>(p, q); }"), 2);
  EXPECT_EQ(instanceUnder("template __global__ void k<int, 3>(float*, int*);"), 12);
}

TEST(CudaHost, ANamedInstanceComesBeforeTheLaunchs) {
  EXPECT_EQ(instanceUnder("void f(float* p) { k<short, 5><<<1, 1>>>(p, 0); }", "k<int, 7>"), 28);
  Preset preset = presetOf(kTemplate);
  preset.kernel = "k<3>";
  EXPECT_THAT(linesOf(read(preset).diagnostics), saysOnLine(1, "'k<3>' is no instance"));
}

TEST(CudaHost, WithNoLaunchEachTypeIsFloat) {
  EXPECT_EQ(instanceUnder(""), 8);
  EXPECT_THAT(linesOf(read(presetOf(kTemplate)).diagnostics), saysOnLine(1, "each type is float"));
}

// Each block adds up `run` inputs for each of its threads.
const std::string kSums = R"(
  __global__ void k(const int* in, int* out, int n, int run) {
    extern __shared__ int sums[];
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
    sums[threadIdx.x] = 0;
    for (int i = 0; i < run; ++i) if (first + i < n) sums[threadIdx.x] += in[first + i];
    __syncthreads();
    if (threadIdx.x == 0) { int sum = 0; for (int i = 0; i < blockDim.x; ++i) sum += sums[i]; out[blockIdx.x] = sum; }
  }
  void launch() {
    int *in, *out, n = 120;
    cudaMalloc(&in, n * sizeof(int));
    k<<<5, 8, 100 * sizeof(int)>>>(in, out, n, 3);
  })";

TEST(CudaHost, TheGridWholeNumbersAndSharedBytesAreTakenForDataOfItsSize) {
  const Preset preset = presetOf(kSums, {{"in.count", "120"}, {"in.fill", "1"}});
  EXPECT_THAT(resultsOf(preset), ElementsAre(24, 24, 24, 24, 24));
  const Planned planned = engineFor().bind(preset, read(preset));
  EXPECT_THAT(planned.passes.at(0).arguments.back().reason, testing::HasSubstr("the host code gives it 400"));
}

TEST(CudaHost, ItsSizesYieldToDataOfAnotherSize) {
  for (const int count : {48, 240}) {
    const std::vector<double> sums =
        resultsOf(presetOf(kSums, {{"in.count", std::to_string(count)}, {"in.fill", "1"}}));
    EXPECT_EQ(std::accumulate(sums.begin(), sums.end(), 0.0), count);
  }
}

TEST(CudaHost, ABufferThatDataIndexesIsAsLargeAsItsAllocation) {
  const std::string code = R"(
    __global__ void k(const int* in, int* out) { atomicAdd(&out[in[threadIdx.x]], 1); }
    void launch(int* in) { int* bins; cudaMalloc((void**)&bins, 5 * sizeof(int)); k<<<1, 3>>>(in, bins); })";
  EXPECT_THAT(resultsOf(presetOf(code, {{"in.values", "1,1,3"}})), ElementsAre(0, 2, 0, 1, 0));
  EXPECT_THAT(resultsOf(presetOf(code, {{"in.values", "1,1,3"}, {"out.count", "4"}})), ElementsAre(0, 2, 0, 1));
}

TEST(CudaHost, AnInitialValueThatItReplacesWithNoConstantDrawsAWarning) {
  const Preset preset = presetOf(
      "__constant__ float gain = 1;\n__global__ void k(float* out) { *out = gain; }\n"
      "void f(float* from) { cudaMemcpyToSymbol(gain, from, 4); }");
  EXPECT_THAT(linesOf(read(preset).diagnostics), saysOnLine(1, "The host code replaces 'gain'"));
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
