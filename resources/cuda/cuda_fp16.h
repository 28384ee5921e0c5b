// Half-precision numbers. They are only stored as such: each operation is done on floats, and its result rounded.
#pragma once
#pragma clang system_header

__DEVICE("kiln_half_bits(#)") ushort __half_bits(float);
__DEVICE("kiln_half_value(#)") float __half_value(ushort);

// Kiln takes an argument of this type for OpenCL's `half`.
struct __AS("kiln_half") __half {
  ushort bits;

  __half() = default;
  __device__ __half(float value) : bits(__half_bits(value)) {}
  __device__ operator float() const { return __half_value(bits); }
};

struct __AS("kiln_half2") __align__(4) __half2 {
  __half x, y;
};

typedef __half half;
typedef __half2 half2;

__device__ inline float __half2float(__half value) { return value; }
__device__ inline __half __float2half(float value) { return value; }
__device__ inline __half __float2half_rn(float value) { return value; }
__device__ inline __half __int2half_rn(int value) { return (float)value; }
__device__ inline int __half2int_rn(__half value) { return __float2int_rn(value); }
__device__ inline ushort __half_as_ushort(__half value) { return value.bits; }
__device__ inline __half __ushort_as_half(ushort bits) {
  __half value;
  value.bits = bits;
  return value;
}

__device__ inline __half2 make_half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
__device__ inline __half2 __half2half2(__half both) { return {both, both}; }
__device__ inline __half2 __float2half2_rn(float both) { return {both, both}; }
__device__ inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
__device__ inline __half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
__device__ inline float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
__device__ inline __half __low2half(__half2 pair) { return pair.x; }
__device__ inline __half __high2half(__half2 pair) { return pair.y; }
__device__ inline float __low2float(__half2 pair) { return pair.x; }
__device__ inline float __high2float(__half2 pair) { return pair.y; }

// The operators are templates, so that a sum of a half and a float is left to the floats.
template <class T>
concept __is_half = __is_same(T, __half);

#define __HALF_OPERATION(name, sign)                                                                 \
  __device__ inline __half name(__half a, __half b) { return (float)a sign(float) b; }               \
  __device__ inline __half2 name##2(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
  template <__is_half Half>                                                                          \
  __device__ Half operator sign(Half a, Half b) {                                                    \
    return name(a, b);                                                                               \
  }                                                                                                  \
  __device__ inline __half2 operator sign(__half2 a, __half2 b) { return name##2(a, b); }            \
  __device__ inline void operator sign##=(__half& a, __half b) { a = name(a, b); }                   \
  __device__ inline void operator sign##=(__half2& a, __half2 b) { a = name##2(a, b); }
__HALF_OPERATION(__hadd, +)
__HALF_OPERATION(__hsub, -)
__HALF_OPERATION(__hmul, *)
__HALF_OPERATION(__hdiv, /)

#define __HALF_FUNCTION(name, result) \
  __device__ inline __half name(__half a) { return result; }
#define __HALF_TEST(name, sign) \
  __device__ inline bool name(__half a, __half b) { return (float)a sign(float) b; }
// clang-format off
__HALF_FUNCTION(__hneg, -(float)a) __HALF_FUNCTION(__habs, fabsf(a)) __HALF_FUNCTION(hrcp, 1 / (float)a)
__HALF_FUNCTION(hexp, expf(a)) __HALF_FUNCTION(hlog, logf(a)) __HALF_FUNCTION(hsqrt, sqrtf(a))
__HALF_FUNCTION(hrsqrt, rsqrtf(a)) __HALF_FUNCTION(hsin, sinf(a)) __HALF_FUNCTION(hcos, cosf(a))
__HALF_TEST(__heq, ==) __HALF_TEST(__hne, !=) __HALF_TEST(__hlt, <) __HALF_TEST(__hle, <=) __HALF_TEST(__hgt, >)
__HALF_TEST(__hge, >=)
// clang-format on

__device__ inline __half __hmin(__half a, __half b) { return fminf(a, b); }
__device__ inline __half __hmax(__half a, __half b) { return fmaxf(a, b); }
__device__ inline __half __hfma(__half a, __half b, __half c) { return fmaf(a, b, c); }
__device__ inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
