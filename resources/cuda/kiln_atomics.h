// CUDA's atomic functions. kiln_cuda.h says how to read the patterns.
#pragma clang system_header

#define __ATOMICS(T, prefix, scope)                         \
  __DEVICE(prefix "add(#, #)") T atomicAdd##scope(T*, T);   \
  __DEVICE(prefix "sub(#, #)") T atomicSub##scope(T*, T);   \
  __DEVICE(prefix "xchg(#, #)") T atomicExch##scope(T*, T); \
  __DEVICE(prefix "min(#, #)") T atomicMin##scope(T*, T);   \
  __DEVICE(prefix "max(#, #)") T atomicMax##scope(T*, T);   \
  __DEVICE(prefix "and(#, #)") T atomicAnd##scope(T*, T);   \
  __DEVICE(prefix "or(#, #)") T atomicOr##scope(T*, T);     \
  __DEVICE(prefix "xor(#, #)") T atomicXor##scope(T*, T);   \
  __DEVICE(prefix "cmpxchg(#, #, #)") T atomicCAS##scope(T*, T, T);

// OpenCL 1.2 has one scope, which is the whole device.
#define __ATOMICS_IN(scope)                                                                \
  __ATOMICS(int, "atomic_", scope)                                                         \
  __ATOMICS(uint, "atomic_", scope)                                                        \
  __ATOMICS(unsigned long long, "atom_", scope)                                            \
  __DEVICE("atom_min(#, #)") long long atomicMin##scope(long long*, long long);            \
  __DEVICE("atom_max(#, #)") long long atomicMax##scope(long long*, long long);            \
  __DEVICE("atomic_xchg(#, #)") float atomicExch##scope(float*, float);                    \
  __DEVICE("kiln_atomic_add_float_SPACE(#, #)") float atomicAdd##scope(float*, float);     \
  __DEVICE("kiln_atomic_add_double_SPACE(#, #)") double atomicAdd##scope(double*, double); \
  __DEVICE("kiln_atomic_inc_SPACE(#, #)") uint atomicInc##scope(uint*, uint);              \
  __DEVICE("kiln_atomic_dec_SPACE(#, #)") uint atomicDec##scope(uint*, uint);
__ATOMICS_IN()
__ATOMICS_IN(_block)
__ATOMICS_IN(_system)
