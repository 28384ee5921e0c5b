// A translation computes what the CUDA does.
#include "core/base/files/files.h"
#include "tests/code/cuda/as_cpp.h"
#include "tests/code/cuda/trial.h"

namespace kiln::cuda_test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

constexpr int kItems = 37;
constexpr int kBlock = 16;

Preset fixture(const std::string& name, int results, std::map<std::string, std::string> sets = {}) {
  sets.insert({{"out.count", std::to_string(kItems * results)}, {"n", std::to_string(kItems)}});
  Preset preset = presetOf(readFile(KILN_SOURCE_FOLDER "/tests/code/cuda/fixtures/" + name), sets);
  preset.global = {std::to_string(kItems)};
  preset.local = {std::to_string(kBlock)};
  return preset;
}

class CudaOn : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Driver, CudaOn, testing::Values("portable", "rusticl"));

TEST_P(CudaOn, ComputesWhatTheSameTextDoesAsCpp) {
  std::vector<float> in(kItems);
  std::vector<float> expected(kItems * RESULTS);
  for (int i = 0; i < kItems; ++i) in[i] = static_cast<float>(i) / 32;
  as_cpp::blockDim.x = kBlock;
  for (int i = 0; i < kItems; ++i) {
    as_cpp::blockIdx.x = i / kBlock;
    as_cpp::threadIdx.x = i % kBlock;
    as_cpp::language(in.data(), expected.data(), kItems);
  }
  const std::vector<double> actual =
      resultsOf(fixture("language.cu", RESULTS, {{"in.count", "37"}, {"in.fill", "i / 32"}}), engineFor(GetParam()));
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    ASSERT_NEAR(actual[i], expected[i], 1e-4 * std::max(1.0F, std::abs(expected[i])))
        << "result " << i % RESULTS << " of thread " << i / RESULTS;
  }
}

TEST_P(CudaOn, ThreadsThatReturnEarlyDoNotHoldUpTheirBlock) {
  std::vector<double> expected;
  for (int id = 0; id < kItems; ++id) {
    const int first = id / kBlock * kBlock;
    const int alive = std::min(kBlock, kItems - first);
    for (const int value : {id ^ 1, first, alive % 6, (7 - alive % 7) % 7, first + alive - 1, alive, 3, 48})
      expected.push_back(id % kBlock == 3 ? 0 : value);
  }
  EXPECT_EQ(resultsOf(fixture("together.cu", 8), engineFor(GetParam())), expected);
}

// The square of 1 + 2^-12 rounds to 1 + 2^-11. Fused with the subtraction of that, it would leave 2^-24.
TEST_P(CudaOn, RoundedOperationsAreNeverFused) {
  const Preset preset = presetOf(R"(
    __global__ void k(float* out, float a, float b, float c, float d, float e, float square) {
      out[0] = __fadd_rn(a * a, -square);
      out[1] = __fadd_rn(-square, b * b);
      out[2] = __fsub_rn(c * c, square);
      out[3] = __fsub_rn(square, d * d);
      out[4] = __fmul_rn(e, e) - square;
      out[5] = __fsub_rn(5, __fadd_rn(1, 2));
    })",
                                 {{"out.count", "6"},
                                  {"a", "1.000244140625"},
                                  {"b", "a"},
                                  {"c", "a"},
                                  {"d", "a"},
                                  {"e", "a"},
                                  {"square", "1.00048828125"}});
  EXPECT_THAT(resultsOf(preset, engineFor(GetParam())), ElementsAre(0, 0, 0, 0, 0, 2));
}

TEST(Cuda, VariablesThatAHostWouldSetBecomeArguments) {
  Preset preset =
      presetOf(R"(
    __constant__ float weights[3];  //@ values=1,10,100
    __constant__ float gain;        //@ value=7
    __device__ int calls;
    __device__ float weigh(int i) { return weights[i] * gain; }
    __global__ void kernel(float* out, const float* kernel, bool negate, size_t offset) {
      float gain = 0.5f;
      atomicAdd(&calls, 1);
      out[threadIdx.x] = (negate ? -1 : 1) * weigh(threadIdx.x) + gain + kernel[threadIdx.x] + offset;
    })",
               {{"gain", "2"}, {"kernel.values", "0,1,2"}, {"out.count", "3"}, {"negate", "1"}, {"offset", "1000"}});
  preset.kernel = "kernel";
  EXPECT_THAT(resultsOf(preset), ElementsAre(998.5, 981.5, 802.5));
  EXPECT_EQ(engineFor().worker({}).read("calls", {}).array.at(0), 3);
}

TEST(Cuda, TexturesAreReadAtTexelCentresThroughTheirOwnSamplers) {
  Preset preset = presetOf(R"(
    texture<uchar4, 2> old;  //@ fill="10 * x + c" filter=nearest
    __device__ float look(cudaTextureObject_t picture, float x) { return tex2D<float>(picture, x, 0.5f); }
    __global__ void k(cudaTextureObject_t smooth,  //@ filter=linear fill="x * x"
                      cudaTextureObject_t tiled,   //@ fill="x" normalized=true address=repeat
                      float4* out) {
      int x = blockIdx.x * blockDim.x + threadIdx.x;
      out[x] = make_float4(look(smooth, x + 1), look(tiled, 1.125f + x / 4.0f), tex2D(old, x - 1, 0).y, 0);
    })");
  preset.size = Extent{4, 1};
  EXPECT_THAT(resultsOf(preset), Pointwise(FloatNear(1e-5), std::vector{0.5, 0., 1., 0., 2.5, 1., 1., 0., 6.5, 2., 11.,
                                                                        0., 9., 3., 21., 0.}));
}

TEST(Cuda, TheSamplesVectorArithmeticNeedsNoHeaderOnDisk) {
  const Preset preset = presetOf(R"(
    #include <helper_math.h>
    __global__ void k(float4* out) {
      float3 v = normalize(make_float3(3, 0, 4)) * 5 + 1;
      v -= lerp(make_float3(0), make_float3(2), 0.5);
      out[0] = make_float4(clamp(-v, -3.5f, 0), dot(v, make_float3(make_float4(1))));
    })",
                                 {{"out.count", "1"}});
  EXPECT_THAT(resultsOf(preset), Pointwise(FloatNear(1e-5), std::vector{-3., 0., -3.5, 7.}));
}

TEST(Cuda, AFloatThatIsAddedToAtomicallyStaysAFloat) {
  Preset preset =
      presetOf("__global__ void k(float* out) { atomicAdd(out, threadIdx.x + 0.25f); }", {{"out.count", "1"}});
  preset.global = {"4"};
  preset.local = {"4"};
  EXPECT_THAT(resultsOf(preset), ElementsAre(0.25 + 1.25 + 2.25 + 3.25));
}

TEST(Cuda, TheIntegerTypesHaveTheirLimits) {
  const Preset preset = presetOf(R"(
    __global__ void k(int* out) {
      out[0] = INT8_MIN, out[1] = UINT16_MAX, out[2] = UINT32_MAX >> 24;
      out[3] = LLONG_MIN >> 56, out[4] = SIZE_MAX >> 56;
    })",
                                 {{"out.count", "5"}});
  EXPECT_THAT(resultsOf(preset), ElementsAre(INT8_MIN, UINT16_MAX, UINT32_MAX >> 24, INT64_MIN >> 56, SIZE_MAX >> 56));
}

TEST(Cuda, HipsNamesForTheIndicesAreCudas) {
  Preset preset = presetOf(R"(
    #include "hip/hip_runtime.h"
    __global__ void k(int* out) {
      out[hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x] = 100 * hipGridDim_x + 10 * hipBlockIdx_x + hipThreadIdx_x;
    })",
                           {{"out.count", "4"}});
  preset.global = {"4"};
  preset.local = {"2"};
  EXPECT_THAT(resultsOf(preset), ElementsAre(200, 201, 210, 211));
}

}  // namespace
}  // namespace kiln::cuda_test
