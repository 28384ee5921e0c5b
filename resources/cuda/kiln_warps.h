// The functions by which the threads of a warp or a block exchange values. kiln_cuda.h says how to read the patterns.
#pragma clang system_header

constexpr int warpSize = 32;

__DEVICE(__BARRIER) void __syncwarp(uint mask = ~0U);
__DEVICE("kiln_count(WARP, (#) != 0)") int __syncthreads_count(int);
__DEVICE("(kiln_count(WARP, (#) == 0) == 0)") int __syncthreads_and(int);
__DEVICE("(kiln_count(WARP, (#) != 0) != 0)") int __syncthreads_or(int);

// Votes. The forms with no mask are those of CUDA 8 and of HIP.

__DEVICE("kiln_ballot(WARP, ~0u, true)") uint __activemask();
__DEVICE("kiln_ballot(WARP, #, #)") uint __ballot_sync(uint mask, int);
__DEVICE("(kiln_ballot(WARP, #, #) != 0)") int __any_sync(uint mask, int);
__DEVICE("(kiln_ballot(WARP, #, !(#)) == 0)") int __all_sync(uint mask, int);
__DEVICE("kiln_ballot(WARP, ~0u, #)") uint __ballot(int);
__DEVICE("(kiln_ballot(WARP, ~0u, #) != 0)") int __any(int);
__DEVICE("(kiln_ballot(WARP, ~0u, !(#)) == 0)") int __all(int);

// Shuffles

#define __SHUFFLE(T, from, to, name, lane, Distance)                                                          \
  __DEVICE(from to "(#2), " lane "(#3, #4)))") T name##_sync(uint mask, T, Distance, int width = warpSize); \
  __DEVICE(from to "(#1), " lane "(#2, #3)))") T name(T, Distance, int width = warpSize);
#define __SHUFFLES(T, from, to)                                \
  __SHUFFLE(T, from, to, __shfl, "kiln_lane_at", int)          \
  __SHUFFLE(T, from, to, __shfl_up, "kiln_lane_up", uint)      \
  __SHUFFLE(T, from, to, __shfl_down, "kiln_lane_down", uint) \
  __SHUFFLE(T, from, to, __shfl_xor, "kiln_lane_xor", int)
#define __SHORT_SHUFFLES(T, opencl) __SHUFFLES(T, "as_" #opencl, "(kiln_shuffle(WARP, as_uint")
#define __LONG_SHUFFLES(T, opencl) __SHUFFLES(T, "as_" #opencl, "(kiln_shuffle_long(WARP, as_ulong")
__SHORT_SHUFFLES(int, int)
__SHORT_SHUFFLES(uint, uint)
__SHORT_SHUFFLES(float, float)
__LONG_SHUFFLES(long, long)
__LONG_SHUFFLES(ulong, ulong)
__LONG_SHUFFLES(long long, long)
__LONG_SHUFFLES(unsigned long long, ulong)
__LONG_SHUFFLES(double, double)

// Matches and reductions

#define __MATCH(T, pattern)                                              \
  __DEVICE(pattern) uint __match_any_sync(uint mask, T);                 \
  __device__ inline uint __match_all_sync(uint mask, T value, int* all) { \
    *all = __match_any_sync(mask, value) == __ballot_sync(mask, true);   \
    return *all ? mask : 0;                                              \
  }
#define __SHORT_MATCH(T) __MATCH(T, "kiln_match(WARP, #, as_uint(#))")
#define __LONG_MATCH(T) __MATCH(T, "kiln_match_long(WARP, #, as_ulong(#))")
__SHORT_MATCH(int)
__SHORT_MATCH(uint)
__SHORT_MATCH(float)
__LONG_MATCH(long)
__LONG_MATCH(ulong)
__LONG_MATCH(long long)
__LONG_MATCH(unsigned long long)
__LONG_MATCH(double)

#define __REDUCTION(T, name, sign) __DEVICE("(" #T ")kiln_reduce(WARP, #, #, '" sign "')") T __reduce_##name##_sync(uint mask, T);
__REDUCTION(int, add, "+")
__REDUCTION(int, min, "<")
__REDUCTION(int, max, ">")
__REDUCTION(uint, add, "+")
__REDUCTION(uint, min, "m")
__REDUCTION(uint, max, "M")
__REDUCTION(uint, and, "&")
__REDUCTION(uint, or, "|")
__REDUCTION(uint, xor, "^")
