// What Clang needs to parse CUDA kernels without the toolkit. Each function says how OpenCL C writes it: a '#' stands
// for the next argument, and a name that starts with kiln_ is in support.cl. What is not declared here is refused.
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
typedef long int64_t, ptrdiff_t, intptr_t;

#define __VECTORS(name, lane, opencl)                                                    \
  struct __AS("vector") __align__(2 * sizeof(lane)) name##2 { lane x, y; };              \
  struct __AS("vector") name##3 { lane x, y, z; };                                       \
  struct __AS("vector") __align__(4 * sizeof(lane)) name##4 { lane x, y, z, w; };        \
  __host__ __DEVICE("(" #opencl "2)(#, #)") name##2 make_##name##2(lane, lane);          \
  __host__ __DEVICE("(" #opencl "3)(#, #, #)") name##3 make_##name##3(lane, lane, lane); \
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

// Threads

extern const __DEVICE("get_local_id") uint3 threadIdx;
extern const __DEVICE("get_group_id") uint3 blockIdx;
extern const __DEVICE("get_local_size") dim3 blockDim;
extern const __DEVICE("get_num_groups") dim3 gridDim;

// HIP's older names for them.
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

__DEVICE("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)") void __kiln_syncthreads();
__DEVICE("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)") void __threadfence_block();
#define __syncthreads __kiln_syncthreads  // Clang has a built-in of that name
__DEVICE("printf") int printf(const char*, ...);
template <class T>
__DEVICE("(*(#))")
T __ldg(const T*);

// Constants

#define __CONSTANT(type, name, value) constexpr __AS(#name) type name = value;
__CONSTANT(float, INFINITY, __builtin_inff())
__CONSTANT(float, HUGE_VALF, __builtin_inff())
__CONSTANT(float, NAN, __builtin_nanf(""))
__CONSTANT(float, FLT_MAX, __FLT_MAX__)
__CONSTANT(float, FLT_MIN, __FLT_MIN__)
__CONSTANT(float, FLT_EPSILON, __FLT_EPSILON__)
__CONSTANT(double, DBL_MAX, __DBL_MAX__)
__CONSTANT(double, DBL_MIN, __DBL_MIN__)
__CONSTANT(double, DBL_EPSILON, __DBL_EPSILON__)
__CONSTANT(int, UCHAR_MAX, 255)
__CONSTANT(int, SHRT_MAX, 32767)
__CONSTANT(int, SHRT_MIN, -32768)
__CONSTANT(int, USHRT_MAX, 65535)
__CONSTANT(int, INT_MAX, 2147483647)
__CONSTANT(int, INT_MIN, -2147483647 - 1)
__CONSTANT(uint, UINT_MAX, 4294967295U)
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
#define CUDART_PI_F 3.141592654f
#define CUDART_PI M_PI
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_LOG2E 1.4426950408889634074
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

// Mathematics. As in C++, integers and mixed arguments are worked on as doubles.

template <bool>
struct __numbers {};
template <>
struct __numbers<true> {
  typedef double result;
};

#define __UNARY_AS(name, opencl)                        \
  __DEVICE(#opencl "(#)") float name##f(float);         \
  __DEVICE(#opencl "(#)") float name(float);            \
  __DEVICE(#opencl "(#)") double name(double);          \
  template <class T>                                    \
  __DEVICE(#opencl "((double)(#))")                     \
  typename __numbers<__is_integral(T)>::result name(T); \
  namespace std {                                       \
  using ::name;                                         \
  }
#define __UNARY(name) __UNARY_AS(name, name)
#define __BINARY(name)                                                             \
  __DEVICE(#name "(#, #)") float name##f(float, float);                            \
  __DEVICE(#name "(#, #)") float name(float, float);                               \
  __DEVICE(#name "(#, #)") double name(double, double);                            \
  template <class A, class B>                                                      \
  __DEVICE(#name "((double)(#), (double)(#))")                                     \
  typename __numbers<__is_arithmetic(A) && __is_arithmetic(B)>::result name(A, B); \
  namespace std {                                                                  \
  using ::name;                                                                    \
  }

// clang-format off
__UNARY(sin) __UNARY(cos) __UNARY(tan) __UNARY(asin) __UNARY(acos) __UNARY(atan) __UNARY(sinpi) __UNARY(cospi)
__UNARY(sinh) __UNARY(cosh) __UNARY(tanh) __UNARY(asinh) __UNARY(acosh) __UNARY(atanh)
__UNARY(exp) __UNARY(exp2) __UNARY(exp10) __UNARY(expm1)
__UNARY(log) __UNARY(log2) __UNARY(log10) __UNARY(log1p) __UNARY(logb)
__UNARY(sqrt) __UNARY(rsqrt) __UNARY(cbrt) __UNARY(erf) __UNARY(erfc) __UNARY(tgamma) __UNARY(lgamma)
__UNARY(fabs) __UNARY(floor) __UNARY(ceil) __UNARY(trunc) __UNARY(round) __UNARY(rint) __UNARY_AS(nearbyint, rint)
__BINARY(pow) __BINARY(atan2) __BINARY(fmod) __BINARY(remainder) __BINARY(hypot)
__BINARY(fmin) __BINARY(fmax) __BINARY(fdim) __BINARY(copysign) __BINARY(nextafter)

#define __REAL(T, f)                                                  \
  __DEVICE("fma(#, #, #)") T fma##f(T, T, T);                         \
  __DEVICE("ldexp(#, #)") T ldexp##f(T, int);                         \
  __DEVICE("ldexp(#, #)") T scalbn##f(T, int);                        \
  __DEVICE("frexp(#, #)") T frexp##f(T, int*);                        \
  __DEVICE("modf(#, #)") T modf##f(T, T*);                            \
  __DEVICE("ilogb(#)") int ilogb##f(T);                               \
  __DEVICE("(long)round(#)") long lround##f(T);                       \
  __DEVICE("(long)rint(#)") long lrint##f(T);                         \
  __DEVICE("(long)round(#)") long long llround##f(T);                 \
  __DEVICE("(long)rint(#)") long long llrint##f(T);                   \
  __DEVICE("(1 / cbrt(#))") T rcbrt##f(T);                            \
  __DEVICE("(1 / hypot(#, #))") T rhypot##f(T, T);                    \
  __DEVICE("length((" #T "3)(#, #, #))") T norm3d##f(T, T, T);        \
  __DEVICE("(1 / length((" #T "3)(#, #, #)))") T rnorm3d##f(T, T, T); \
  __DEVICE("kiln_sincos_" #T "_SPACE(#, #, #)") void sincos##f(T, T*, T*);
__REAL(float, f) __REAL(float, ) __REAL(double, )

#define __CLASSIFY(T)                             \
  __DEVICE("fabs(#)") T abs(T);                   \
  __DEVICE("pown(#, #)") T pow(T, int);           \
  __DEVICE("(bool)isnan(#)") bool isnan(T);       \
  __DEVICE("(bool)isinf(#)") bool isinf(T);       \
  __DEVICE("(bool)isfinite(#)") bool isfinite(T); \
  __DEVICE("(bool)signbit(#)") bool signbit(T);
__CLASSIFY(float) __CLASSIFY(double)

__DEVICE("(int)abs(#)") int abs(int);
__DEVICE("(long)abs(#)") long abs(long);
__DEVICE("(long)abs(#)") long long abs(long long);
__DEVICE("(long)abs(#)") long labs(long);
__DEVICE("(long)abs(#)") long long llabs(long long);

#define __INTEGER_EXTREME(name, S, U, opencl)           \
  __DEVICE(#name "(#, #)") S name(S, S);                \
  __DEVICE(#name "(#, #)") U name(U, U);                \
  __DEVICE(#name "((" #opencl ")(#), #)") U name(S, U); \
  __DEVICE(#name "(#, (" #opencl ")(#))") U name(U, S);
#define __EXTREME(name)                                              \
  __INTEGER_EXTREME(name, int, uint, uint)                           \
  __INTEGER_EXTREME(name, long, ulong, ulong)                        \
  __INTEGER_EXTREME(name, long long, unsigned long long, ulong)      \
  __DEVICE(#name "(#, #)") uint u##name(uint, uint);                 \
  __DEVICE("f" #name "(#, #)") float name(float, float);             \
  __DEVICE("f" #name "(#, #)") double name(double, double);          \
  __DEVICE("f" #name "((double)(#), #)") double name(float, double); \
  __DEVICE("f" #name "(#, (double)(#))") double name(double, float);
__EXTREME(min)
__EXTREME(max)

namespace std {
using ::abs, ::min, ::max, ::pow, ::fma, ::isnan, ::isinf, ::isfinite, ::printf;
using ::size_t, ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
}  // namespace std

// Intrinsics

#define __FAST(name) __DEVICE("native_" #name "(#)") float __##name##f(float);
__FAST(sin) __FAST(cos) __FAST(tan) __FAST(exp) __FAST(exp10) __FAST(log) __FAST(log2) __FAST(log10)
__DEVICE("native_powr(#, #)") float __powf(float, float);
// clang-format on
__DEVICE("native_divide(#, #)") float __fdividef(float, float);
__DEVICE("((#) / (#))") float fdividef(float, float);
__DEVICE("kiln_sincos_float_SPACE(#, #, #)") void __sincosf(float, float*, float*);
__DEVICE("clamp(#, 0.0f, 1.0f)") float __saturatef(float);
// These are never fused with another operation, as a plain sum or product could be.
__DEVICE("fma(#, 1.0f, #)") float __fadd_rn(float, float);
__DEVICE("fma(#, 1.0f, -(#))") float __fsub_rn(float, float);
__DEVICE("fma(#, #, -0.0f)") float __fmul_rn(float, float);
__DEVICE("((#) / (#))") float __fdiv_rn(float, float);
__DEVICE("fma(#, #, #)") float __fmaf_rn(float, float, float);
__DEVICE("(1.0f / (#))") float __frcp_rn(float);
__DEVICE("sqrt(#)") float __fsqrt_rn(float);
__DEVICE("rsqrt(#)") float __frsqrt_rn(float);

#define __ROUNDED(cuda, opencl)                                                   \
  __DEVICE("convert_int_sat_" #opencl "(#)") int __float2int_##cuda(float);       \
  __DEVICE("convert_uint_sat_" #opencl "(#)") uint __float2uint_##cuda(float);    \
  __DEVICE("convert_long_sat_" #opencl "(#)") long long __float2ll_##cuda(float); \
  __DEVICE("convert_int_sat_" #opencl "(#)") int __double2int_##cuda(double);     \
  __DEVICE("convert_float_" #opencl "(#)") float __int2float_##cuda(int);         \
  __DEVICE("convert_float_" #opencl "(#)") float __uint2float_##cuda(uint);       \
  __DEVICE("convert_float_" #opencl "(#)") float __double2float_##cuda(double);
__ROUNDED(rn, rte)
__ROUNDED(rz, rtz)
__ROUNDED(ru, rtp)
__ROUNDED(rd, rtn)

__DEVICE("as_int(#)") int __float_as_int(float);
__DEVICE("as_uint(#)") uint __float_as_uint(float);
__DEVICE("as_float(#)") float __int_as_float(int);
__DEVICE("as_float(#)") float __uint_as_float(uint);
__DEVICE("as_long(#)") long long __double_as_longlong(double);
__DEVICE("as_double(#)") double __longlong_as_double(long long);

__DEVICE("kiln_mul24(#, #)") int __mul24(int, int);
__DEVICE("kiln_umul24(#, #)") uint __umul24(uint, uint);
__DEVICE("mul_hi(#, #)") int __mulhi(int, int);
__DEVICE("mul_hi(#, #)") uint __umulhi(uint, uint);
__DEVICE("mul_hi(#, #)") long long __mul64hi(long long, long long);
__DEVICE("mul_hi(#, #)") unsigned long long __umul64hi(unsigned long long, unsigned long long);
__DEVICE("hadd(#, #)") int __hadd(int, int);
__DEVICE("hadd(#, #)") uint __uhadd(uint, uint);
__DEVICE("rhadd(#, #)") int __rhadd(int, int);
__DEVICE("rhadd(#, #)") uint __urhadd(uint, uint);
__DEVICE("(abs_diff(#, #) + (#))") uint __sad(int, int, uint);
__DEVICE("(abs_diff(#, #) + (#))") uint __usad(uint, uint, uint);
__DEVICE("(int)popcount(#)") int __popc(uint);
__DEVICE("(int)popcount(#)") int __popcll(unsigned long long);
__DEVICE("clz(#)") int __clz(int);
__DEVICE("(int)clz(#)") int __clzll(long long);
__DEVICE("kiln_ffs(#)") int __ffs(int);
__DEVICE("kiln_brev(#)") uint __brev(uint);

// Atomics

#define __ATOMICS(T, prefix)                         \
  __DEVICE(prefix "add(#, #)") T atomicAdd(T*, T);   \
  __DEVICE(prefix "sub(#, #)") T atomicSub(T*, T);   \
  __DEVICE(prefix "xchg(#, #)") T atomicExch(T*, T); \
  __DEVICE(prefix "min(#, #)") T atomicMin(T*, T);   \
  __DEVICE(prefix "max(#, #)") T atomicMax(T*, T);   \
  __DEVICE(prefix "and(#, #)") T atomicAnd(T*, T);   \
  __DEVICE(prefix "or(#, #)") T atomicOr(T*, T);     \
  __DEVICE(prefix "xor(#, #)") T atomicXor(T*, T);   \
  __DEVICE(prefix "cmpxchg(#, #, #)") T atomicCAS(T*, T, T);
__ATOMICS(int, "atomic_")
__ATOMICS(uint, "atomic_")
__ATOMICS(unsigned long long, "atom_")
__DEVICE("atomic_xchg(#, #)") float atomicExch(float*, float);
__DEVICE("kiln_atomic_add_float_SPACE(#, #)") float atomicAdd(float*, float);
__DEVICE("kiln_atomic_add_double_SPACE(#, #)") double atomicAdd(double*, double);
__DEVICE("kiln_atomic_inc_SPACE(#, #)") uint atomicInc(uint*, uint);
__DEVICE("kiln_atomic_dec_SPACE(#, #)") uint atomicDec(uint*, uint);

// Textures. One stands for two arguments in OpenCL: an image and its sampler.

enum cudaTextureObject_t : unsigned long long {};
typedef cudaTextureObject_t CUtexObject, hipTextureObject_t;
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };

template <class T, int dimensions = 1, cudaTextureReadMode mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {};

template <class T>
__device__ T tex2D(cudaTextureObject_t, float, float);

#define __READ(kind) "read_image" kind "(#, (float2)(#, #))"
#define __TEXELS(T, pattern)                     \
  template <>                                    \
  __DEVICE(pattern)                              \
  T tex2D<T>(cudaTextureObject_t, float, float); \
  __DEVICE(pattern) T tex2D(texture<T, 2>, float, float);
#define __INTEGER_TEXELS(T, kind)                        \
  __TEXELS(T, "(" #T ")" __READ(kind) ".x")              \
  __TEXELS(T##2, "convert_" #T "2(" __READ(kind) ".xy)") \
  __TEXELS(T##4, "convert_" #T "4(" __READ(kind) ")")
#define __NORMALIZED_TEXELS(T)                                                                      \
  __DEVICE(__READ("f") ".x") float tex2D(texture<T, 2, cudaReadModeNormalizedFloat>, float, float); \
  __DEVICE(__READ("f")) float4 tex2D(texture<T##4, 2, cudaReadModeNormalizedFloat>, float, float);

__TEXELS(float, __READ("f") ".x")
__TEXELS(float2, __READ("f") ".xy")
__TEXELS(float4, __READ("f"))
__INTEGER_TEXELS(uchar, "ui")
__INTEGER_TEXELS(ushort, "ui")
__INTEGER_TEXELS(uint, "ui")
__INTEGER_TEXELS(short, "i")
__INTEGER_TEXELS(int, "i")
__NORMALIZED_TEXELS(uchar)
__NORMALIZED_TEXELS(ushort)
