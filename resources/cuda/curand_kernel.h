// cuRAND's device functions, for the generators XORWOW and Philox. A seed gives the numbers that it gives in cuRAND.
//
// A program sets its states up with a kernel of their own, which Kiln does not run unless a pass says so. Such a state
// is all zeros. On its first use it takes the seed 0, and the thread's place in the grid as its stream.
#pragma once
#pragma clang system_header

#include "kiln_xorwow_jumps.h"

// Normal numbers are made in pairs, and the second waits here. Members are as large as cuRAND's, and hold no double.
#define __SPARE_NORMALS \
  int has_spare;        \
  int has_spare_double; \
  float spare;          \
  ulong spare_double_bits;

struct __AS("curandState") curandStateXORWOW {
  uint weyl;
  uint words[5];
  __SPARE_NORMALS
};

struct __AS("curandStatePhilox") __align__(16) curandStatePhilox4_32_10 {
  ulong seed;
  ulong stream;
  ulong drawn;
  uint block[4];  // of the four numbers among which the next one is
  __SPARE_NORMALS
};

typedef curandStateXORWOW curandState, curandState_t, curandStateXORWOW_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__DEVICE("kiln_place_in_grid()") ulong __place_in_grid();

// XORWOW

constexpr uint xorwow_weyl_step = 362437;

__device__ inline void xorwow_step(uint* words) {
  const uint oldest = words[0] ^ words[0] >> 2;
  for (int i = 0; i < 4; ++i) words[i] = words[i + 1];
  words[4] ^= words[4] << 4 ^ oldest ^ oldest << 1;
}

__device__ inline void xorwow_jump(curandState* state, ulong count, const uint (*jumps)[5]) {
  for (; count != 0; count >>= 1, ++jumps) {
    if ((count & 1) == 0) continue;
    uint words[5];
    uint sum[5] = {};
    for (int i = 0; i < 5; ++i) words[i] = state->words[i];
    for (int power = 0; power < 160; ++power) {
      const uint taken = -((*jumps)[power / 32] >> power % 32 & 1);
      for (int i = 0; i < 5; ++i) sum[i] ^= words[i] & taken;
      xorwow_step(words);
    }
    for (int i = 0; i < 5; ++i) state->words[i] = sum[i];
  }
}

__device__ inline void skipahead(unsigned long long count, curandState* state) {
  xorwow_jump(state, count, xorwow_short_jumps);
  state->weyl += xorwow_weyl_step * (uint)count;
}

__device__ inline void skipahead_sequence(unsigned long long count, curandState* state) {
  xorwow_jump(state, count, xorwow_long_jumps);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long stream, unsigned long long offset,
                                   curandState* state) {
  const uint low = ((uint)seed ^ 0xAAD26B49) * 1099087573U;
  const uint high = ((uint)(seed >> 32) ^ 0xF7DCEFDD) * 2591861531U;
  *state = {6615241 + low + high, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  skipahead_sequence(stream, state);
  skipahead(offset, state);
}

__device__ inline uint curand(curandState* state) {
  const uint* words = state->words;
  if (words[4] == 0 && (words[0] | words[1] | words[2] | words[3]) == 0) curand_init(0, __place_in_grid(), 0, state);
  xorwow_step(state->words);
  state->weyl += xorwow_weyl_step;
  return words[4] + state->weyl;
}

// Philox, by Salmon, Moraes, Dror and Shaw: four words, in ten rounds.

__device__ inline void philox_fill(curandStatePhilox4_32_10* state) {
  uint a = state->drawn >> 2, b = state->drawn >> 34, c = state->stream, d = state->stream >> 32;
  uint low_key = state->seed, high_key = state->seed >> 32;
  for (int i = 0; i < 10; ++i) {
    const ulong left = 0xD2511F53UL * a, right = 0xCD9E8D57UL * c;
    a = right >> 32 ^ b ^ low_key;
    b = right;
    c = left >> 32 ^ d ^ high_key;
    d = left;
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  state->block[0] = a;
  state->block[1] = b;
  state->block[2] = c;
  state->block[3] = d;
}

__device__ inline void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  state->drawn += count;
  philox_fill(state);
}

__device__ inline void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  state->stream += count;
  philox_fill(state);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long stream, unsigned long long offset,
                                   curandStatePhilox4_32_10* state) {
  *state = {seed, stream, offset};
  philox_fill(state);
}

__device__ inline uint curand(curandStatePhilox4_32_10* state) {
  const uint* block = state->block;
  if (block[0] == 0 && (block[1] | block[2] | block[3]) == 0) curand_init(0, __place_in_grid(), 0, state);
  const uint number = block[state->drawn++ % 4];
  if (state->drawn % 4 == 0) philox_fill(state);
  return number;
}

// Distributions

// Above 0, and up to 1.
template <class State>
__device__ float curand_uniform(State* state) {
  return curand(state) * 0x1p-32F + 0x1p-33F;
}

template <class State>
__device__ double curand_fine_fraction(State* state) {
  const ulong low = curand(state);
  const ulong high = curand(state);
  return (low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

__device__ inline double curand_uniform_double(curandState* state) { return curand_fine_fraction(state); }
__device__ inline double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return curand(state) * 0x1p-32 + 0x1p-32;
}

// By the method of Box and Muller.
template <class State>
__device__ float2 curand_normal2(State* state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state)));
  const float angle = 2 * CUDART_PI_F * curand_uniform(state);
  return {radius * sinf(angle), radius * cosf(angle)};
}

template <class State>
__device__ float curand_normal(State* state) {
  if (state->has_spare) {
    state->has_spare = false;
    return state->spare;
  }
  const float2 pair = curand_normal2(state);
  state->spare = pair.y;
  state->has_spare = true;
  return pair.x;
}

template <class State>
__device__ double2 curand_normal2_double(State* state) {
  const double radius = sqrt(-2 * log(curand_fine_fraction(state)));
  const double half_turns = 2 * curand_fine_fraction(state);
  return {radius * sinpi(half_turns), radius * cospi(half_turns)};
}

template <class State>
__device__ double curand_normal_double(State* state) {
  if (state->has_spare_double) {
    state->has_spare_double = false;
    return __longlong_as_double(state->spare_double_bits);
  }
  const double2 pair = curand_normal2_double(state);
  state->spare_double_bits = __double_as_longlong(pair.y);
  state->has_spare_double = true;
  return pair.x;
}

template <class State>
__device__ float curand_log_normal(State* state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}

template <class State>
__device__ double curand_log_normal_double(State* state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

// Four at a time. OpenCL leaves the order of a vector's parts open, so each is a statement.

#define __FOUR(T, name, one)                                  \
  __device__ inline T name(curandStatePhilox4_32_10* state) { \
    T four;                                                   \
    four.x = one(state);                                      \
    four.y = one(state);                                      \
    four.z = one(state);                                      \
    four.w = one(state);                                      \
    return four;                                              \
  }
__FOUR(uint4, curand4, curand)
__FOUR(float4, curand_uniform4, curand_uniform)

__device__ inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state);
  const float2 second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}
