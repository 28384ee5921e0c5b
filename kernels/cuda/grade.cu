// A whole CUDA program. Kiln runs the kernel and ignores the
// host code below it.

#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

struct Look {
  float contrast;
  float saturation;
  float vignette;
  bool warm;
};

__device__ unsigned char toByte(float value) { return (unsigned char)(__saturatef(value) * 255.0f + 0.5f); }

__global__ void grade(const uchar3* src, uchar3* dst, int width, int height, Look look) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  uchar3 pixel = src[y * width + x];
  float color[3] = {pixel.x / 255.0f, pixel.y / 255.0f, pixel.z / 255.0f};
  float gray = 0.299f * color[0] + 0.587f * color[1] + 0.114f * color[2];
  float shade = 1.0f - look.vignette * powf(hypotf((x + 0.5f) / width - 0.5f, (y + 0.5f) / height - 0.5f), 2);
  for (int c = 0; c < 3; c++) {
    float value = gray + (color[c] - gray) * look.saturation;
    if (look.warm) value += 0.06f * (1 - c);
    color[c] = ((value - 0.5f) * look.contrast + 0.5f) * shade;
  }
  dst[y * width + x] = make_uchar3(toByte(color[0]), toByte(color[1]), toByte(color[2]));
}

int main() {
  const int width = 640, height = 480;
  std::vector<uchar3> pixels(width * height, make_uchar3(200, 120, 40));
  const size_t bytes = pixels.size() * sizeof(uchar3);
  uchar3 *src, *dst;
  cudaMalloc(&src, bytes);
  cudaMalloc(&dst, bytes);
  cudaMemcpy(src, pixels.data(), bytes, cudaMemcpyHostToDevice);
  dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
  grade<<<grid, block>>>(src, dst, width, height, Look{1.2f, 0.4f, 1.5f, true});
  cudaMemcpy(pixels.data(), dst, bytes, cudaMemcpyDeviceToHost);
  std::printf("%s\n", cudaGetErrorString(cudaGetLastError()));
}
