// Small CUDA programs beside the OpenCL C that they become.
#include "tests/code/cuda/trial.h"

namespace kiln::cuda_test {
namespace {

// Less the line end that lets a raw string start in the first column.
std::string translationOf(const std::string& cuda) {
  const Code code = read(presetOf(cuda));
  for (const Diagnostic& diagnostic : code.diagnostics) ADD_FAILURE() << describe(diagnostic);
  return "\n" + code.units[0].program.text;
}

TEST(CudaText, IndicesAreFoldedAndKeepTheirThirtyTwoBits) {
  EXPECT_EQ(translationOf(R"(
__global__ void k(int* out, int n) {
  for (int i = threadIdx.x + blockDim.x * blockIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = threadIdx.y - 1;
}
)"),
            R"(
kernel void k(global int* out, int n) {
  for (int i = get_global_id(0); i < n; i += (uint)get_global_size(0)) {
    out[i] = (uint)get_local_id(1) - 1;
  }
}
)");
}

TEST(CudaText, ReferencesBecomePointersAndOperatorsBecomeFunctions) {
  EXPECT_EQ(translationOf(R"(
struct Pair { float a, b; };
__device__ Pair operator+(Pair p, Pair q) { return {p.a + q.a, p.b + q.b}; }
__device__ void scale(float& x, float by = 2) { x *= by; }
__global__ void k(Pair* out) {
  out[0] = out[1] + out[2];
  scale(out[0].a);
}
)"),
            R"(
typedef struct Pair {
  float a;
  float b;
} Pair;

Pair plus_Pair_Pair(Pair p, Pair q) {
  return (Pair){p.a + q.a, p.b + q.b};
}

void scale(global float* x, float by) {
  *x *= by;
}

kernel void k(global Pair* out) {
  out[0] = plus_Pair_Pair(out[1], out[2]);
  scale(&out[0].a, 2);
}
)");
}

TEST(CudaText, OuterVariablesAreHandedOnAndReservedNamesGiveWay) {
  EXPECT_EQ(translationOf(R"(
typedef float* Row;
__constant__ float mask[3];
__device__ float at(int local) { return mask[local]; }
__global__ void k(Row out) { *out = at(1); }
)"),
            R"(
float at(int local_, constant float* mask) {
  return mask[local_];
}

kernel void k(global float* out,
              constant float* mask) {
  *out = at(1, mask);
}
)");
}

TEST(CudaText, AReturnIsLedThroughTheBarriersAfterIt) {
  EXPECT_EQ(translationOf(R"(
__global__ void k(int* out, int n) {
  if (threadIdx.x >= n) return;
  __syncthreads();
  *out = 1;
}
)"),
            R"(
// Whether a thread is at work here. One that is not still goes to each barrier.
typedef bool kiln_mask;

kernel void k(global int* out, int n) {
  kiln_mask active = true;  // a thread that has returned must still pass each barrier
  if ((uint)get_local_id(0) >= n) active = false;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!active) return;
  *out = 1;
}
)");
}

}  // namespace
}  // namespace kiln::cuda_test
