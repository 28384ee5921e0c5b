// CUDA's complex numbers, which are pairs of floats or of doubles.
#pragma once
#pragma clang system_header

#define __COMPLEX(Complex, T, f)                                                                       \
  typedef T##2 Complex;                                                                                \
  __host__ __DEVICE("(" #T "2)(#, #)") Complex make_##Complex(T, T);                                   \
  __host__ __DEVICE("(#).x") T cuCreal##f(Complex);                                                    \
  __host__ __DEVICE("(#).y") T cuCimag##f(Complex);                                                    \
  __host__ __DEVICE("((#) + (#))") Complex cuCadd##f(Complex, Complex);                                \
  __host__ __DEVICE("((#) - (#))") Complex cuCsub##f(Complex, Complex);                                \
  __device__ inline T cuCabs##f(Complex z) { return hypot(z.x, z.y); }                                 \
  __device__ inline Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                               \
  __device__ inline Complex cuCmul##f(Complex a, Complex b) {                                          \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                             \
  }                                                                                                    \
  __device__ inline Complex cuCdiv##f(Complex a, Complex b) {                                          \
    const T size = cuCabs##f(b);                                                                       \
    const Complex turned = cuCmul##f(a, {b.x / size, -b.y / size});                                    \
    return {turned.x / size, turned.y / size};                                                         \
  }                                                                                                    \
  __device__ inline Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); }
__COMPLEX(cuFloatComplex, float, f)
__COMPLEX(cuDoubleComplex, double, )

#define make_cuComplex make_cuFloatComplex
typedef cuFloatComplex cuComplex;
