// Stands in for the header of this name that CUDA's samples use, when the user's file includes it and has no copy.
// OpenCL C has all of its arithmetic built in.
#pragma once
#pragma clang system_header

#define __BOTH(pattern) __host__ __DEVICE(pattern)

#define __OPERATOR(V, T, sign)             \
  __BOTH("") V operator sign(V, V);        \
  __BOTH("") V operator sign(V, T);        \
  __BOTH("") V operator sign(T, V);        \
  __BOTH("") void operator sign##=(V&, V); \
  __BOTH("") void operator sign##=(V&, T);

#define __ARITHMETIC(V, T)                                                                                   \
  __OPERATOR(V, T, +) __OPERATOR(V, T, -) __OPERATOR(V, T, *) __OPERATOR(V, T, /) __BOTH("") V operator-(V); \
  __BOTH("(" #V ")(#)") V make_##V(T);                                                                       \
  __BOTH("clamp(#, #, #)") V clamp(V, V, V);                                                                 \
  __BOTH("clamp(#, #, #)") V clamp(V, T, T);

#define __WIDTH(n)                                                     \
  __ARITHMETIC(float##n, float)                                        \
  __ARITHMETIC(int##n, int) __ARITHMETIC(uint##n, uint)                \
      __BOTH("convert_float" #n "(#)") float##n make_float##n(int##n); \
  __BOTH("convert_float" #n "(#)") float##n make_float##n(uint##n);    \
  __BOTH("convert_int" #n "(#)") int##n make_int##n(float##n);         \
  __BOTH("convert_int" #n "(#)") int##n make_int##n(uint##n);          \
  __BOTH("convert_uint" #n "(#)") uint##n make_uint##n(int##n);        \
  __BOTH("min(#, #)") int##n min(int##n, int##n);                      \
  __BOTH("max(#, #)") int##n max(int##n, int##n);                      \
  __BOTH("min(#, #)") uint##n min(uint##n, uint##n);                   \
  __BOTH("max(#, #)") uint##n max(uint##n, uint##n);                   \
  __BOTH("convert_int" #n "(abs(#))") int##n abs(int##n);              \
  __BOTH("fmin(#, #)") float##n fminf(float##n, float##n);             \
  __BOTH("fmax(#, #)") float##n fmaxf(float##n, float##n);             \
  __BOTH("fmod(#, #)") float##n fmodf(float##n, float##n);             \
  __BOTH("floor(#)") float##n floorf(float##n);                        \
  __BOTH("fabs(#)") float##n fabs(float##n);                           \
  __BOTH("dot(#, #)") float dot(float##n, float##n);                   \
  __BOTH("length(#)") float length(float##n);                          \
  __BOTH("normalize(#)") float##n normalize(float##n);                 \
  __BOTH("mix(#, #, #)") float##n lerp(float##n, float##n, float);     \
  __BOTH("smoothstep(#, #, #)") float##n smoothstep(float##n, float##n, float##n);
__WIDTH(2)
__WIDTH(4)

__BOTH("mix(#, #, #)") float lerp(float, float, float);
__BOTH("smoothstep(#, #, #)") float smoothstep(float, float, float);
__BOTH("kiln_frac(#)") float fracf(float);
__BOTH("clamp(#, #, #)") float clamp(float, float, float);
__BOTH("clamp(#, #, #)") int clamp(int, int, int);
__BOTH("clamp(#, #, #)") uint clamp(uint, uint, uint);

#ifndef __KILN_PACKED_TRIPLES
__WIDTH(3)

#define __RESIZE(T)                                    \
  __BOTH("(#).xy") T##2 make_##T##2(T##3);             \
  __BOTH("(#).xyz") T##3 make_##T##3(T##4);            \
  __BOTH("(" #T "3)(#, 0)") T##3 make_##T##3(T##2);    \
  __BOTH("(" #T "3)(#, #)") T##3 make_##T##3(T##2, T); \
  __BOTH("(" #T "4)(#, 0)") T##4 make_##T##4(T##3);    \
  __BOTH("(" #T "4)(#, #)") T##4 make_##T##4(T##3, T);
__RESIZE(float)
__RESIZE(int)
__RESIZE(uint)

__BOTH("cross(#, #)") float3 cross(float3, float3);
__BOTH("kiln_reflect(#, #)") float3 reflect(float3, float3);
#endif
