// The CUDA functions that take more than one call in OpenCL C. A translation starts with the paragraphs that it needs,
// with SPACE replaced by the memory that their pointers are in.

void kiln_sincos_float_SPACE(float x, SPACE float* sine, SPACE float* cosine) { *sine = sincos(x, cosine); }

void kiln_sincos_double_SPACE(double x, SPACE double* sine, SPACE double* cosine) { *sine = sincos(x, cosine); }

// Of the low 24 bits; mul24 leaves larger factors undefined.
int kiln_mul24(int a, int b) { return (uint)(a << 8 >> 8) * (uint)(b << 8 >> 8); }

// Of the low 24 bits; mul24 leaves larger factors undefined.
uint kiln_umul24(uint a, uint b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }

int kiln_ffs(uint x) { return 32 - clz(x & -x); }

uint kiln_brev(uint x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
  return as_uint(as_uchar4(x).wzyx);
}

float kiln_frac(float x) { return x - floor(x); }

float3 kiln_reflect(float3 ray, float3 normal) { return ray - 2 * normal * dot(normal, ray); }

float kiln_atomic_add_float_SPACE(volatile SPACE float* sum, float value) {
  uint seen = 0, old;  // a first guess: a plain read of the sum would race
  do {
    old = seen;
    seen = atomic_cmpxchg((volatile SPACE uint*)sum, old, as_uint(as_float(old) + value));
  } while (seen != old);
  return as_float(old);
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
double kiln_atomic_add_double_SPACE(volatile SPACE double* sum, double value) {
  ulong seen = 0, old;
  do {
    old = seen;
    seen = atom_cmpxchg((volatile SPACE ulong*)sum, old, as_ulong(as_double(old) + value));
  } while (seen != old);
  return as_double(old);
}

// Counts up to `last`, and then starts again at 0.
uint kiln_atomic_inc_SPACE(volatile SPACE uint* counter, uint last) {
  uint seen = 0, old;
  do {
    old = seen;
    seen = atomic_cmpxchg(counter, old, old >= last ? 0 : old + 1);
  } while (seen != old);
  return old;
}

// Counts down to 0, and then starts again at `last`.
uint kiln_atomic_dec_SPACE(volatile SPACE uint* counter, uint last) {
  uint seen = 0, old;
  do {
    old = seen;
    seen = atomic_cmpxchg(counter, old, old == 0 || old > last ? last : old - 1);
  } while (seen != old);
  return old;
}
