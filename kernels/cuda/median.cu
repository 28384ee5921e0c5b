// A 3x3 median on rows that are `srcPitch` bytes apart, as
// cudaMallocPitch lays them out.

#include <stdint.h>

__device__ __forceinline__ void order(uint8_t& low, uint8_t& high) {
  const uint8_t least = min(low, high);
  high = max(low, high);
  low = least;
}

// Five passes of a bubble sort leave the fifth largest in the
// middle.
__device__ uint8_t middleOf(uint8_t window[9]) {
  for (int pass = 0; pass < 5; pass++) {
    for (int i = 0; i < 8 - pass; i++) order(window[i], window[i + 1]);
  }
  return window[4];
}

__device__ const uchar4* rowOf(const uchar4* image, size_t pitch, int y) {
  return reinterpret_cast<const uchar4*>(reinterpret_cast<const char*>(image) + y * pitch);
}

__global__ void median(const uchar4* src, size_t srcPitch, uchar4* dst, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  uint8_t red[9], green[9], blue[9];
  for (int i = 0; i < 9; i++) {
    const auto pixel = rowOf(src, srcPitch, min(max(y + i / 3 - 1, 0), height - 1))[min(max(x + i % 3 - 1, 0), width - 1)];
    red[i] = pixel.x;
    green[i] = pixel.y;
    blue[i] = pixel.z;
  }
  dst[y * width + x] = make_uchar4(middleOf(red), middleOf(green), middleOf(blue), 255);
}
