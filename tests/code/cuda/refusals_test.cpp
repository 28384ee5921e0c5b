// What the translator refuses, in which words and on which line.
#include "tests/code/cuda/trial.h"

namespace kiln::cuda_test {
namespace {

struct Refused {
  const char* before;  // line 1
  const char* body;    // line 3
  int line;
  const char* words;
  const char* arguments = "float* p";  // line 2
};

void expectRefused(std::initializer_list<Refused> cases) {
  for (const auto& [before, body, line, words, arguments] : cases) {
    Preset preset = presetOf(std::string(before) + "\n__global__ void k(" + arguments + ") {\n" + body + "\n}\n");
    preset.kernel = "k";
    const Code code = read(preset);
    EXPECT_THAT(linesOf(code.diagnostics), saysOnLine(line, words)) << *preset.source.code;
    EXPECT_TRUE(hasErrors(code.diagnostics)) << words;
    EXPECT_TRUE(code.units[0].analysis.kernels.empty()) << words;
  }
}

TEST(CudaRefusals, NameLibrariesAndIntrinsics) {
  expectRefused({
      {"#include <thrust/sort.h>", "thrust::sort(p, p + 4);", 3, "library name 'thrust'"},
      {"#include <curand_kernel.h>", "curandStateMRG32k3a state;", 3, "library name 'curandStateMRG32k3a'"},
      {"", "std::string name;", 3, "library name 'std::string'"},
      {"", "__nanosleep(1);", 3, "synchronisation intrinsic '__nanosleep'"},
      {"", "__nv_bfloat16 b;", 3, "reduced-precision name '__nv_bfloat16'"},
      {"", "surf1Dwrite(1, 2, 3);", 3, "surface function 'surf1Dwrite'"},
      {"", "*p = texCubemap<float>(0, 1, 2, 3);", 3, "texture read 'texCubemap'"},
      {"", "p = (float*)malloc(4);", 3, "run-time function 'malloc'"},
      {"", "*p = __vadd4(1, 2);", 3, "intrinsic '__vadd4'"},
      {"", "*p = clock();", 3, "the device's clock"},
      {"using namespace cooperative_groups;", "coalesced_threads();", 3, "groups name 'coalesced_threads'"},
      {"namespace cg = cooperative_groups;", "cg::coalesced_threads();", 3, "'cooperative_groups::coalesced_threads'"},
      {"namespace cg = cooperative_groups;", "cg::this_grid().sync();", 3, "a barrier for the whole grid"},
      {"namespace cg = cooperative_groups;", "cg::thread_block_tile<64> tile;", 3, "a tile of more than 32"},
      {"", "asm(\"exit;\");", 3, "inline PTX"},
      {"", "int t; asm(\"mov.u32 %0, %clock;\" : \"=r\"(t));", 3, "inline PTX"},
      {"", "printf(*p ? \"a\" : \"b\");", 3, "format is no literal"},
  });
}

TEST(CudaRefusals, NameCalls) {
  expectRefused({
      {"__device__ int f(int n) { return n ? f(n - 1) : 0; }", "*p = f(3);", 1, "recursive call of 'f'"},
      {"__device__ float later(float);", "*p = later(1);", 3, "'later', which has no __device__ definition"},
      {"__device__ int f() { return 1; }", "auto g = f; *p = g();", 3, "a function pointer that is kept"},
      {"__device__ int f() { return 1; }", "auto g = f; *p = g();", 3, "a call through a function pointer"},
      {"__global__ void child() {}", "child<<<1, 1>>>();", 3, "launch of 'child' from a kernel"},
      {"__device__ int f(int n, ...) { return n; }", "*p = f(1);", 1, "a variable number of arguments"},
      {"struct A { int a; __device__ A(int) {} }; struct B : A { using A::A; };", "B b(1);", 1,
       "inherited with 'using'"},
      {"", "delete new int;", 3, "new and delete"},
  });
}

TEST(CudaRefusals, NameWhatWouldLieElsewhereInMemory) {
  expectRefused({
      {"struct S { int a[4]; int* top; __device__ S() : top(a) {} };", "S s; *p = *s.top;", 1, "into its own object"},
      {"struct S { int a[4]; int* top; __device__ S() { top = &a[1]; } };", "S s; *p = *s.top;", 1,
       "into its own object"},
      {"_Pragma(\"pack(2)\") struct S { char c; int i; };", "*p = s->i;", 1, "'S' under #pragma pack(2)",
       "float* p, S* s"},
  });
}

TEST(CudaRefusals, NamePointers) {
  expectRefused({
      {"", "__shared__ float s[4]; float* q = p; if (*p) q = s; *q = 1;", 3, "'q', which may point into more than"},
      {"", "*(float*)(size_t)p = 1;", 3, "an integer to a pointer"},
      {"struct A { int a; }; struct B : A {};", "B b; A* a = &b; *p = ((B*)a)->a;", 3, "a base class to a derived"},
      {"#include <helper_math.h>", "*p = length(((float3*)p)[1]);", 3, "pointer to 3-vectors"},
      {"", "**p = 1;", 2, "'p', which holds a pointer that only the host", "float** p"},
      {"struct Image { float* pixels; };", "*i.pixels = 1;", 2, "Pass each pointer as an argument", "Image i"},
      {"", "p = 1;", 2, "the reference 'p' among a kernel's arguments", "float& p"},
      {"", "__shared__ float* q; q = p; *q = 1;", 3, "'q', which lies in shared memory"},
      {"", "*(float**)p = p;", 3, "a pointer that lies in global, shared or constant memory"},
      {"__device__ const int a[1] = {1}; __device__ const int* const b = a;", "*p = *b;", 3,
       "a constant that holds a pointer"},
      {"struct S { float x; };", "S s; auto m = &S::x; *p = s.*m;", 3, "the operator .*"},
      {"struct S { float x; };", "auto m = &S::x;", 3, "this use of 'x'"},
      {"struct S { float x; };", "float S::*m = nullptr;", 3, "this kind of cast"},
      {"__device__ const int& same(const int& a) { return a; }", "int a = 1; *p = *&same(a);", 3,
       "address of a constant"},
      {"", "int i = 0; float& r = (p[i++] = 1);", 3, "an assignment whose result is used as a place"},
      {"__constant__ float table[2];", "table[0] = 1;", 3, "a write to constant memory"},
  });
}

TEST(CudaRefusals, NameTypes) {
  expectRefused({
      {"struct S { int low : 4; };", "S s; *p = s.low;", 1, "the bit-field 'low'"},
      {"struct S { __device__ virtual int f() { return 1; } };", "S s; *p = s.f();", 1, "'S', which has virtual"},
      {"struct S { int a; __device__ ~S() { a = 0; } };", "S s;", 1, "the destructor of 'S'"},
      {"struct S;", "", 1, "'S', whose definition it cannot read", "S* s"},
      {"", "__int128 wide = 1;", 3, "the type '__int128'"},
      {"", "int n = *p; float a[n];", 3, "variable-length array"},
      {"", "cudaTextureObject_t copy = t;", 3, "a texture or a surface that is no argument", "cudaTextureObject_t t"},
      {"", "tex2D<double>(t, 0, 0);", 3, "this type of texel", "cudaTextureObject_t t"},
      {"", "surf2Dwrite(surf2Dread<float>(s, 0, 0), s, 4, 0);", 2, "both read and written", "cudaSurfaceObject_t s"},
      {"typedef int Two[2];", "const Two& two = {1, 2};", 3, "a temporary array"},
      {"", "int a[2] = {}; auto f = [a] { return a[0]; }; *p = f();", 3, "an array member that is made like this"},
      {"", "for (float* q : {p, p + 1}) *q = 1;", 3, "a list in braces like this"},
  });
}

TEST(CudaRefusals, NameStatements) {
  expectRefused({
      {"", "while (int n = *p) *p = n - 1;", 3, "declared in a loop's condition"},
      {"", "while (int n = *p) __syncthreads();", 3, "declared in a loop's condition"},
      {"", "switch (int n = *p) { default: break; }", 3, "the head of a switch"},
      {"", "switch ((int)*p) { case 1 ... 3: *p = 0; }", 3, "a range of cases"},
      {"", "here: goto *&&here;", 3, "this kind of statement"},
      {"", "*p = ({ 1; });", 3, "this kind of expression"},
      {"", "bool b[2] = {}; int i = 0; b[i++] |= 2;", 3, "a compound assignment to a bool"},
  });
}

TEST(CudaRefusals, NameWhereThreadsCannotMeet) {
  expectRefused({
      {"", "if (*p) goto end; __syncthreads(); end:;", 3, "a goto in a function whose threads meet"},
      {"", "switch ((int)*p) { case 1: __syncthreads(); }", 3, "a switch or a label under which"},
      {"", "int a[2] = {}; for (int i : a) __syncthreads();", 3, "a range-based loop in which"},
      {"", "*p = ({ __syncthreads(); 1; });", 3, "a statement expression in which"},
      {"struct S { int a; __device__ S() { __syncthreads(); } };", "S s;", 1, "a constructor that synchronises"},
      {"__device__ float& f(float* p) { __syncthreads(); return *p; }", "if (*p) f(p) = 1;", 3, "returns a reference"},
      {"__device__ void f(float& x) { __syncthreads(); }", "if (*p) f(p[1] ? p[2] : p[3]);", 3,
       "a reference like this"},
  });
}

TEST(CudaRefusals, NameWhatOnlyTheHostHas) {
  expectRefused({
      {"float onHost(float x) { return x; }", "*p = onHost(1);", 3, "onHost"},
      {"float gain = 2;", "*p = gain;", 3, "gain"},
      {"float gain = 2; __host__ __device__ float f() { return gain; }", "*p = f();", 1, "gain"},
      {"", "static const float first = *p; *p = first;", 3, "first"},
      {"const float gain = Unknown::value;", "*p = gain;", 1, "Unknown"},
      {"struct Look { cv::Mat picture; float gain; };", "Look look; *p = look.gain;", 1, "'cv'"},
      {"template <int N>", "*p = N;", 2, "a template without its arguments"},
      {"#error Not ready", "", 1, "Not ready"},
  });
}

}  // namespace
}  // namespace kiln::cuda_test
