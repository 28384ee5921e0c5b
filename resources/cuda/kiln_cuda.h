// What Clang needs to parse CUDA kernels without the toolkit. What is not declared here is refused.
//
// A function with a body is translated as the user's are. One without has a pattern, which says how OpenCL C writes it:
//   #, #2      the next argument, the second argument
//   kiln_…     a function in support.cl; …_SPACE ends in the memory that the first pointer points into
//   WARP       the local array through which threads exchange values, and whether this thread is at work
//   SAMPLER    the sampler of the texture; such a pattern starts with the image's type, up to a colon
//   !…         what it is, for the message that refuses it
#pragma clang system_header

#define __CUDACC__ 1
#define __CUDA_ARCH__ 750
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000

#define __global__ __attribute__((__global__))
#define __device__ __attribute__((__device__))
#define __managed__ __attribute__((__device__))
#define __host__ __attribute__((__host__))
#define __constant__ __attribute__((__constant__))
#define __shared__ __attribute__((__shared__))
#define __forceinline__ inline
#define __noinline__
#define __inline_hint__
#define __maxnreg__(...)
#define __forceinline inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define assert(condition) ((void)0)
#define NULL nullptr

#define __AS(pattern) __attribute__((annotate(pattern)))
#define __DEVICE(pattern) __device__ __AS(pattern)

// Types

typedef unsigned char uchar, uint8_t;
typedef unsigned short ushort, uint16_t;
typedef unsigned int uint, uint32_t;
typedef unsigned long ulong, uint64_t, size_t, uintptr_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, ptrdiff_t, intptr_t, ssize_t, intmax_t, int_fast32_t, int_fast64_t;
typedef unsigned long uintmax_t, uint_fast32_t, uint_fast64_t;
typedef unsigned char u_char, u_int8_t, uint_fast8_t;
typedef unsigned int u_int, u_int32_t;

// OpenCL's 3-vectors take the room of four. For code that could tell, the translator asks for plain structs instead.
#ifdef __KILN_PACKED_TRIPLES
#define __TRIPLE(name, lane, opencl)                     \
  struct __AS("kiln_" #name "3") name##3 { lane x, y, z; }; \
  __host__ __device__ inline name##3 make_##name##3(lane x, lane y, lane z) { return {x, y, z}; }
#else
#define __TRIPLE(name, lane, opencl)               \
  struct __AS("vector") name##3 { lane x, y, z; }; \
  __host__ __DEVICE("(" #opencl "3)(#, #, #)") name##3 make_##name##3(lane, lane, lane);
#endif

#define __VECTORS(name, lane, opencl)                                                    \
  struct __AS("vector") __align__(2 * sizeof(lane)) name##2 { lane x, y; };              \
  __TRIPLE(name, lane, opencl)                                                           \
  struct __AS("vector") __align__(4 * sizeof(lane)) name##4 { lane x, y, z, w; };        \
  __host__ __DEVICE("(" #opencl "2)(#, #)") name##2 make_##name##2(lane, lane);          \
  __host__ __DEVICE("(" #opencl "4)(#, #, #, #)") name##4 make_##name##4(lane, lane, lane, lane);

__VECTORS(char, signed char, char)
__VECTORS(uchar, uchar, uchar)
__VECTORS(short, short, short)
__VECTORS(ushort, ushort, ushort)
__VECTORS(int, int, int)
__VECTORS(uint, uint, uint)
__VECTORS(long, long, long)
__VECTORS(ulong, ulong, ulong)
__VECTORS(longlong, long long, long)
__VECTORS(ulonglong, unsigned long long, ulong)
__VECTORS(float, float, float)
__VECTORS(double, double, double)

typedef uint3 dim3;

struct cudaExtent {
  size_t width, height, depth;
};

// Threads

extern const __DEVICE("get_local_id") uint3 threadIdx;
extern const __DEVICE("get_group_id") uint3 blockIdx;
extern const __DEVICE("get_local_size") dim3 blockDim;
extern const __DEVICE("get_num_groups") dim3 gridDim;

// HIP's older names, and its launch.
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) kernel<<<grid, block, shared>>>(__VA_ARGS__)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#define __BARRIER "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"
#define __syncthreads __kiln_syncthreads  // Clang has a built-in of that name
__DEVICE(__BARRIER) void __syncthreads();
__DEVICE("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)") void __threadfence_block();
__DEVICE("kiln_fence()") void __threadfence();
__DEVICE("kiln_fence()") void __threadfence_system();
__DEVICE("printf") int printf(const char*, ...);
__DEVICE("(void)printf(\"A thread came to __trap(), and goes on.\\n\")") void __trap();
__DEVICE("!the device's clock") long clock();
__DEVICE("!the device's clock") long long clock64();
typedef long clock_t;

// Memory. The hints about caches are dropped.

// clang-format off
#define __LOAD(name) template <class T> __DEVICE("(*(#))") T name(const T*);
#define __STORE(name) template <class T> __DEVICE("(void)(*(#) = #)") void name(T*, T);
__LOAD(__ldg) __LOAD(__ldca) __LOAD(__ldcg) __LOAD(__ldcs) __LOAD(__ldlu)
__STORE(__stwb) __STORE(__stcg) __STORE(__stcs) __STORE(__stwt)
// clang-format on

__device__ inline void* memcpy(void* to, const void* from, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) ((uchar*)to)[i] = ((const uchar*)from)[i];
  return to;
}

__device__ inline void* memset(void* to, int value, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) ((uchar*)to)[i] = value;
  return to;
}

// Constants

#define INFINITY __builtin_inff()
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define NAN __builtin_nanf("")
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define MAXFLOAT FLT_MAX
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define RAND_MAX INT_MAX
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MAX LONG_MAX
#define LLONG_MIN LONG_MIN
#define ULLONG_MAX ULONG_MAX
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_INF HUGE_VAL
#define CUDART_MAX_NORMAL_F FLT_MAX
#define CUDART_SQRT_TWO_F 1.414213562f
#define CUDART_PI_F 3.141592654f
#define CUDART_PI M_PI
#define M_PI 3.14159265358979323846
#define M_PIf 3.14159265358979323846f
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_LOG10E 0.43429448190325182765
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_LOG2E 1.4426950408889634074
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

// clang-format off
#include "kiln_math.h"
#include "kiln_atomics.h"
#include "kiln_warps.h"
#include "kiln_textures.h"
#include "kiln_standard.h"
