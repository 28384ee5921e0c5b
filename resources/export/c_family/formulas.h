// Arithmetic for the sizes and the arguments that are computed. Public domain (CC0 1.0).
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

// Takes the sign of b, unlike fmod.
static inline double mod(double a, double b) { return a - b * floor(a / b); }
// These give `a` if either is NaN, unlike fmin and fmax.
static inline double minimum(double a, double b) { return b < a ? b : a; }
static inline double maximum(double a, double b) { return a < b ? b : a; }
static inline double sign(double x) { return (x > 0) - (x < 0); }

// From 0 up to 1, by SplitMix64.
static inline double random_number(uint64_t* state) {
  uint64_t z = *state += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return (double)((z ^ (z >> 31)) >> 40) / (1 << 24);
}

// These round down, and stop at the ends of an integer of `bits`. The nudge keeps 0.1 * 30 from becoming 2.
static inline int64_t to_signed(double x, int bits) {
  const int64_t greatest = INT64_MAX >> (64 - bits);
  x = floor(x + 1e-9);
  return isnan(x) ? 0 : x >= (double)greatest ? greatest : x < -(double)greatest ? -greatest - 1 : (int64_t)x;
}

static inline uint64_t to_unsigned(double x, int bits) {
  const uint64_t greatest = UINT64_MAX >> (64 - bits);
  x = floor(x + 1e-9);
  return x >= (double)greatest ? greatest : x > 0 ? (uint64_t)x : 0;
}

// A size is at least 1.
static inline size_t to_size(double x) { return x < 1 ? 1 : (size_t)to_unsigned(x, 64); }
