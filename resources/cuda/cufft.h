// The types of cuFFT's data, which kernels work on between transforms.
#pragma once
#pragma clang system_header

#include "cuComplex.h"

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuFloatComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
