// The CUDA functions that take more than one call in OpenCL C. A translation starts with the paragraphs that it needs,
// with SPACE replaced by the memory that their pointers are in.

// Whether a thread is at work here. One that is not still goes to each barrier.
typedef bool kiln_mask;

void kiln_sincos_float_SPACE(float x, SPACE float* sine, SPACE float* cosine) { *sine = sincos(x, cosine); }

void kiln_sincos_double_SPACE(double x, SPACE double* sine, SPACE double* cosine) { *sine = sincos(x, cosine); }

void kiln_sincospi_float_SPACE(float x, SPACE float* sine, SPACE float* cosine) { *sine = sinpi(x), *cosine = cospi(x); }

void kiln_sincospi_double_SPACE(double x, SPACE double* sine, SPACE double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }

// Of the low 24 bits; mul24 leaves larger factors undefined.
int kiln_mul24(int a, int b) { return (uint)(a << 8 >> 8) * (uint)(b << 8 >> 8); }

// Of the low 24 bits; mul24 leaves larger factors undefined.
uint kiln_umul24(uint a, uint b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }

int kiln_ffs(uint x) { return 32 - clz(x & -x); }

int kiln_ffs_long(ulong x) { return 64 - clz(x & -x); }

uint kiln_byte_perm(uint low, uint high, uint choices) {
  ulong bytes = upsample(high, low);
  uint result = 0;
  for (int i = 0; i < 4; ++i) result |= (uint)(bytes >> 8 * (choices >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

int kiln_dot_bytes(int a, int b, int sum) {
  int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
  return sum + products.x + products.y + products.z + products.w;
}

ushort kiln_half_bits(float value) {
  ushort bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}

float kiln_half_value(ushort bits) { return vload_half(0, (const half*)&bits); }

uint kiln_brev(uint x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
  return as_uint(as_uchar4(x).wzyx);
}

float kiln_frac(float x) { return x - floor(x); }

float3 kiln_reflect(float3 ray, float3 normal) { return ray - 2 * normal * dot(normal, ray); }

float kiln_add_by_swaps_SPACE(volatile SPACE float* sum, float value) {
  uint seen = 0, old;  // a first guess: a plain read of the sum would race
  do {
    old = seen;
    seen = atomic_cmpxchg((volatile SPACE uint*)sum, old, as_uint(as_float(old) + value));
  } while (seen != old);
  return as_float(old);
}

float kiln_atomic_add_float_local(volatile local float* sum, float value) { return kiln_add_by_swaps_local(sum, value); }

// NVIDIA's own instruction is far quicker where many threads meet. A guarded run, which has KILN_RUN, cannot check it.
float kiln_atomic_add_float_global(volatile global float* sum, float value) {
#if defined(__NV_CL_C_VERSION) && !defined(KILN_RUN)
  uint old;
  __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=r"(old) : "l"(sum), "r"(as_uint(value)) : "memory");
  if (true) return as_float(old);  // and Kiln still reads on, to see that the sum is written
#endif
  return kiln_add_by_swaps_global(sum, value);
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

// NVIDIA's mem_fence reaches only the work-group.
void kiln_fence(void) {
#ifdef __NV_CL_C_VERSION
  __asm__ volatile("membar.gl;" ::: "memory");
#else
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// The thread's place in its block. Each run of 32 is a warp.
uint kiln_rank(void) { return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0); }

uint kiln_threads(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

ulong kiln_place_in_grid(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

// The lane that a shuffle reads. A warp falls into parts of `width` lanes.
uint kiln_lane_at(int lane, int width) { return (kiln_rank() % 32 & -width) + (lane & (width - 1)); }

uint kiln_lane_up(uint by, int width) { return kiln_rank() % 32 - (by % 32 <= (kiln_rank() & (width - 1)) ? by % 32 : 0); }

uint kiln_lane_down(uint by, int width) { return kiln_rank() % 32 + ((kiln_rank() & (width - 1)) + by % 32 < width ? by % 32 : 0); }

uint kiln_lane_xor(int bits, int width) {
  uint own = kiln_rank() % 32, other = own ^ (bits & 31);
  return other <= (own | (width - 1)) ? other : own;
}

// The value that a lane of this warp holds, or 0 if it takes no part.
uint kiln_shuffle(local uint* lanes, bool active, uint value, uint lane) {
  uint source = kiln_rank() / 32 * 32 + lane;
  lanes[kiln_rank()] = active ? value : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = source < kiln_threads() ? lanes[source] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

ulong kiln_shuffle_long(local uint* lanes, bool active, ulong value, uint lane) {
  uint low = kiln_shuffle(lanes, active, value, lane);
  return upsample(kiln_shuffle(lanes, active, value >> 32, lane), low);
}

// A bit for each lane of this warp that holds `wanted`.
uint kiln_lanes_holding(local uint* lanes, uint value, uint wanted) {
  uint first = kiln_rank() / 32 * 32, found = 0;
  lanes[kiln_rank()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint lane = 0; lane < 32; ++lane) found |= (uint)(first + lane < kiln_threads() && lanes[first + lane] == wanted) << lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  return found;
}

uint kiln_ballot(local uint* lanes, bool active, uint mask, int vote) {
  return kiln_lanes_holding(lanes, active && vote != 0, 1) & mask;
}

uint kiln_match(local uint* lanes, bool active, uint mask, uint value) {
  uint members = kiln_ballot(lanes, active, mask, true);
  return kiln_lanes_holding(lanes, value, value) & members;
}

uint kiln_match_long(local uint* lanes, bool active, uint mask, ulong value) {
  uint low = kiln_match(lanes, active, mask, value);
  return kiln_match(lanes, active, mask, value >> 32) & low;
}

// < and > take the least and the greatest of signed numbers, and m and M of unsigned ones.
uint kiln_combine(uint a, uint b, char sign) {
  switch (sign) {
    case '<': return min((int)a, (int)b);
    case '>': return max((int)a, (int)b);
    case 'm': return min(a, b);
    case 'M': return max(a, b);
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    default: return a + b;
  }
}

uint kiln_reduce(local uint* lanes, bool active, uint mask, uint value, char sign) {
  uint others = kiln_ballot(lanes, active, mask, true) & ~(1u << kiln_rank() % 32);
  lanes[kiln_rank()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint lane = 0; lane < 32; ++lane) {
    if (others >> lane & 1) value = kiln_combine(value, lanes[kiln_rank() / 32 * 32 + lane], sign);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

// How many threads of the block vote yes. The last of the 1025 lanes holds the count.
int kiln_count(local uint* lanes, bool active, bool vote) {
  if (kiln_rank() == 0) lanes[1024] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (active && vote) atomic_inc(lanes + 1024);
  barrier(CLK_LOCAL_MEM_FENCE);
  int count = lanes[1024];
  barrier(CLK_LOCAL_MEM_FENCE);
  return count;
}

// Outside the surface, mode 1 clamps and the others give 0.
// Mesa 25's compiler crashes on this function unless it is inlined.
__attribute__((always_inline))
float4 kiln_surface_f(read_only image2d_t surface, int2 at, int mode) {
  int2 inside = clamp(at, (int2)(0), get_image_dim(surface) - 1);
  return mode == 1 || all(inside == at) ? read_imagef(surface, inside) : (float4)(0);
}

// Outside the surface, mode 1 clamps and the others give 0.
// Mesa 25's compiler crashes on this function unless it is inlined.
__attribute__((always_inline))
float4 kiln_volume_f(read_only image3d_t surface, int4 at, int mode) {
  int4 inside = clamp(at, (int4)(0), max(get_image_dim(surface) - 1, 0));
  return mode == 1 || all(inside == at) ? read_imagef(surface, inside) : (float4)(0);
}

// Outside the surface, mode 1 clamps and the others write nothing.
void kiln_store_f(write_only image2d_t surface, int2 at, float4 texel, int mode) {
  int2 inside = clamp(at, (int2)(0), get_image_dim(surface) - 1);
  if (mode == 1 || all(inside == at)) write_imagef(surface, inside, texel);
}

// Outside the surface, mode 1 clamps and the others give 0.
// Mesa 25's compiler crashes on this function unless it is inlined.
__attribute__((always_inline))
int4 kiln_surface_i(read_only image2d_t surface, int2 at, int mode) {
  int2 inside = clamp(at, (int2)(0), get_image_dim(surface) - 1);
  return mode == 1 || all(inside == at) ? read_imagei(surface, inside) : (int4)(0);
}

// Outside the surface, mode 1 clamps and the others give 0.
// Mesa 25's compiler crashes on this function unless it is inlined.
__attribute__((always_inline))
int4 kiln_volume_i(read_only image3d_t surface, int4 at, int mode) {
  int4 inside = clamp(at, (int4)(0), max(get_image_dim(surface) - 1, 0));
  return mode == 1 || all(inside == at) ? read_imagei(surface, inside) : (int4)(0);
}

// Outside the surface, mode 1 clamps and the others write nothing.
void kiln_store_i(write_only image2d_t surface, int2 at, int4 texel, int mode) {
  int2 inside = clamp(at, (int2)(0), get_image_dim(surface) - 1);
  if (mode == 1 || all(inside == at)) write_imagei(surface, inside, texel);
}

// Outside the surface, mode 1 clamps and the others give 0.
// Mesa 25's compiler crashes on this function unless it is inlined.
__attribute__((always_inline))
uint4 kiln_surface_ui(read_only image2d_t surface, int2 at, int mode) {
  int2 inside = clamp(at, (int2)(0), get_image_dim(surface) - 1);
  return mode == 1 || all(inside == at) ? read_imageui(surface, inside) : (uint4)(0);
}

// Outside the surface, mode 1 clamps and the others give 0.
// Mesa 25's compiler crashes on this function unless it is inlined.
__attribute__((always_inline))
uint4 kiln_volume_ui(read_only image3d_t surface, int4 at, int mode) {
  int4 inside = clamp(at, (int4)(0), max(get_image_dim(surface) - 1, 0));
  return mode == 1 || all(inside == at) ? read_imageui(surface, inside) : (uint4)(0);
}

// Outside the surface, mode 1 clamps and the others write nothing.
void kiln_store_ui(write_only image2d_t surface, int2 at, uint4 texel, int mode) {
  int2 inside = clamp(at, (int2)(0), get_image_dim(surface) - 1);
  if (mode == 1 || all(inside == at)) write_imageui(surface, inside, texel);
}
