// CUDA's mathematics and intrinsics. kiln_cuda.h says how to read the patterns.
#pragma clang system_header

// As in C++, integers and mixed arguments are worked on as doubles.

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
  using ::name, ::name##f;                              \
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
  using ::name, ::name##f;                                                         \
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
  __DEVICE("(erfc(-(#) / sqrt((" #T ")2)) / 2)") T normcdf##f(T);     \
  __DEVICE("kiln_sincospi_" #T "_SPACE(#, #, #)") void sincospi##f(T, T*, T*); \
  __DEVICE("kiln_sincos_" #T "_SPACE(#, #, #)") void sincos##f(T, T*, T*);
__REAL(float, f) __REAL(float, ) __REAL(double, )

#define __CLASSIFY(T)                             \
  __DEVICE("fabs(#)") T abs(T);                   \
  __DEVICE("pown(#, #)") T pow(T, int);           \
  __DEVICE("(bool)isnan(#)") bool isnan(T);       \
  __DEVICE("(bool)isinf(#)") bool isinf(T);       \
  __DEVICE("(bool)isfinite(#)") bool isfinite(T); \
  __DEVICE("(bool)isnormal(#)") bool isnormal(T); \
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
__DEVICE("fma(#, 1.0, #)") double __dadd_rn(double, double);
__DEVICE("fma(#, 1.0, -(#))") double __dsub_rn(double, double);
__DEVICE("fma(#, #, -0.0)") double __dmul_rn(double, double);
__DEVICE("((#) / (#))") double __ddiv_rn(double, double);
__DEVICE("fma(#, #, #)") double __fma_rn(double, double, double);
__DEVICE("(1.0 / (#))") double __drcp_rn(double);
__DEVICE("sqrt(#)") double __dsqrt_rn(double);
__DEVICE("(double)(#)") double __int2double_rn(int);
__DEVICE("(double)(#)") double __uint2double_rn(uint);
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

__DEVICE("as_int2(#).y") int __double2hiint(double);
__DEVICE("as_int2(#).x") int __double2loint(double);
__DEVICE("as_double((int2)(#2, #1))") double __hiloint2double(int, int);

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
__DEVICE("kiln_ffs_long(#)") int __ffsll(long long);
__DEVICE("kiln_byte_perm(#, #, #)") uint __byte_perm(uint, uint, uint);
__DEVICE("(uint)(upsample(#2, #1) << ((#3) & 31) >> 32)") uint __funnelshift_l(uint, uint, uint);
__DEVICE("(uint)(upsample(#2, #1) >> ((#3) & 31))") uint __funnelshift_r(uint, uint, uint);
__DEVICE("kiln_dot_bytes(#, #, #)") int __dp4a(int, int, int);

__device__ inline unsigned long long __brevll(unsigned long long bits) {
  return (unsigned long long)__brev(bits) << 32 | __brev(bits >> 32);
}
