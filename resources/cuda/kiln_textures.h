// Textures and surfaces. A texture stands for two arguments in OpenCL, an image and its sampler, and a surface for an
// image. kiln_cuda.h says how to read the patterns.
#pragma clang system_header

enum __AS("texture") cudaTextureObject_t : unsigned long long {};
typedef cudaTextureObject_t cudaSurfaceObject_t, CUtexObject, CUsurfObject, hipTextureObject_t, hipSurfaceObject_t;
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D, cudaTextureType2DLayered = 0xF2 };
enum { cudaSurfaceType1D = 1, cudaSurfaceType2D, cudaSurfaceType3D };

// Before CUDA 12, these could be variables of the file.
template <class T, int dimensions = 1, cudaTextureReadMode mode = cudaReadModeElementType>
struct __AS("texture") __attribute__((device_builtin_texture_type)) texture {};
template <class T, int dimensions = 1>
struct __AS("texture") __attribute__((device_builtin_surface_type)) surface {};

// Calls `each` with every type of texel, the letters that OpenCL's functions have for it, and what stands before and
// after a read of four channels to make one.
#define __INTEGER_TEXELS(each, T, kind) \
  each(T, kind, "(" #T ")", ".x") each(T##2, kind, "convert_" #T "2(", ".xy)") each(T##4, kind, "convert_" #T "4(", ")")
// clang-format off
#define __TEXELS(each)                                                                                  \
  each(float, "f", "", ".x") each(float2, "f", "", ".xy") each(float4, "f", "", "")                     \
  __INTEGER_TEXELS(each, uchar, "ui") __INTEGER_TEXELS(each, ushort, "ui") __INTEGER_TEXELS(each, uint, "ui") \
  __INTEGER_TEXELS(each, char, "i") __INTEGER_TEXELS(each, short, "i") __INTEGER_TEXELS(each, int, "i")
// clang-format on

#define __ODD_TEXEL __DEVICE("!a texture or a surface with this type of texel")
template <class T> __ODD_TEXEL T tex1Dfetch(cudaTextureObject_t, int);
template <class T> __ODD_TEXEL T tex1D(cudaTextureObject_t, float);
template <class T> __ODD_TEXEL T tex2D(cudaTextureObject_t, float, float);
template <class T> __ODD_TEXEL T tex3D(cudaTextureObject_t, float, float, float);
template <class T> __ODD_TEXEL T tex2DLayered(cudaTextureObject_t, float, float, int);

// Calls `each` with every way to read a texture. The types of its coordinates come last.
#define __READS(each, T, kind, before, after)                                                                         \
  each(T, tex1Dfetch, 1, "read_only image1d_buffer_t:" before "read_image" kind "(#, #)" after, int)                  \
  each(T, tex1D, 1, "read_only image1d_t:" before "read_image" kind "(#, SAMPLER, #)" after, float)                   \
  each(T, tex2D, 2, "read_only image2d_t:" before "read_image" kind "(#, SAMPLER, (float2)(#, #))" after, float, float) \
  each(T, tex3D, 3, "read_only image3d_t:" before "read_image" kind "(#, SAMPLER, (float4)(#, #, #, 0))" after,       \
       float, float, float)                                                                                           \
  each(T, tex2DLayered, cudaTextureType2DLayered,                                                                     \
       "read_only image2d_array_t:" before "read_image" kind "(#, SAMPLER, (float4)(#, #, #, 0))" after, float, float, int)

#define __PLAIN_READ(T, name, dimensions, pattern, ...) \
  template <>                                           \
  __DEVICE(pattern)                                     \
  T name<T>(cudaTextureObject_t, __VA_ARGS__);          \
  __DEVICE(pattern) T name(texture<T, dimensions>, __VA_ARGS__);
#define __PLAIN_READS(...) __READS(__PLAIN_READ, __VA_ARGS__)
__TEXELS(__PLAIN_READS)

// Whole numbers that are read as fractions of their greatest value.
#define __SCALED_READ(T, name, dimensions, pattern, ...)                                            \
  __DEVICE(pattern) T name(texture<__SCALED_##T(uchar), dimensions, cudaReadModeNormalizedFloat>, __VA_ARGS__); \
  __DEVICE(pattern) T name(texture<__SCALED_##T(ushort), dimensions, cudaReadModeNormalizedFloat>, __VA_ARGS__);
#define __SCALED_float(T) T
#define __SCALED_float4(T) T##4
__READS(__SCALED_READ, float, "f", "", ".x")
__READS(__SCALED_READ, float4, "f", "", "")

// A surface's first coordinate is in bytes.
template <class T> __ODD_TEXEL T surf2Dread(cudaSurfaceObject_t, int, int, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
template <class T> __ODD_TEXEL T surf3Dread(cudaSurfaceObject_t, int, int, int, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);

#define __AT_2D(T, x, y) "(int2)((" x ") / (int)sizeof(" #T "), " y ")"
#define __AT_3D(T, x, y, z) "(int4)((" x ") / (int)sizeof(" #T "), " y ", " z ", 0)"
#define __SURFACE_READS(T, kind, before, after)                                                                        \
  template <>                                                                                                          \
  __DEVICE("read_only image2d_t:" before "kiln_surface_" kind "(#1, " __AT_2D(T, "#2", "#3") ", #4)" after)            \
  T surf2Dread<T>(cudaSurfaceObject_t, int, int, cudaSurfaceBoundaryMode);                                             \
  template <class Surface>                                                                                             \
  __DEVICE("read_only image2d_t:(void)(*(#1) = " before "kiln_surface_" kind "(#2, " __AT_2D(T, "#3", "#4") ", #5)" after ")") \
  void surf2Dread(T*, Surface, int, int, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);                              \
  template <>                                                                                                          \
  __DEVICE("read_only image3d_t:" before "kiln_volume_" kind "(#1, " __AT_3D(T, "#2", "#3", "#4") ", #5)" after)       \
  T surf3Dread<T>(cudaSurfaceObject_t, int, int, int, cudaSurfaceBoundaryMode);                                        \
  template <class Surface>                                                                                             \
  __DEVICE("read_only image3d_t:(void)(*(#1) = " before "kiln_volume_" kind "(#2, " __AT_3D(T, "#3", "#4", "#5") ", #6)" after ")") \
  void surf3Dread(T*, Surface, int, int, int, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
__TEXELS(__SURFACE_READS)

// `channels` makes four of the texel.
#define __SURFACE_WRITE(T, kind, channels)                                                                    \
  template <class Surface>                                                                                    \
  __DEVICE("write_only image2d_t:kiln_store_" kind "(#2, " __AT_2D(T, "#3", "#4") ", " channels ", #5)")      \
  void surf2Dwrite(T, Surface, int, int, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);                     \
  template <class Surface>                                                                                    \
  __DEVICE("write_only image3d_t:write_image" kind "(#2, " __AT_3D(T, "#3", "#4", "#5") ", " channels ")")    \
  void surf3Dwrite(T, Surface, int, int, int);
#define __SURFACE_WRITES(T, kind, wide)                                  \
  __SURFACE_WRITE(T, kind, "(" #wide "4)(#1)")                           \
  __SURFACE_WRITE(T##2, kind, "(" #wide "4)(convert_" #wide "2(#1), 0, 0)") \
  __SURFACE_WRITE(T##4, kind, "convert_" #wide "4(#1)")
__SURFACE_WRITES(float, "f", float)
__SURFACE_WRITES(uchar, "ui", uint)
__SURFACE_WRITES(ushort, "ui", uint)
__SURFACE_WRITES(uint, "ui", uint)
__SURFACE_WRITES(short, "i", int)
__SURFACE_WRITES(int, "i", int)
