// Each block averages its pixels with a tree of sums in dynamic
// shared memory, and paints a dot of that colour. The comment
// gives the size that a host would pass as the third number in
// <<<...>>>.

__device__ float blockSum(float* scratch, float value) {
  int thread = threadIdx.y * blockDim.x + threadIdx.x;
  scratch[thread] = value;
  __syncthreads();
  for (int half = blockDim.x * blockDim.y / 2; half > 0; half >>= 1) {
    if (thread < half) scratch[thread] += scratch[thread + half];
    __syncthreads();
  }
  float sum = scratch[0];
  __syncthreads();
  return sum;
}

__global__ void mosaic(const float* src, float* dst, int width, int height) {
  extern __shared__ float scratch[];  //@ count="local_x * local_y"

  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int from = min(y, height - 1) * width + min(x, width - 1);
  float offset = hypotf((threadIdx.x + 0.5f) / blockDim.x - 0.5f, (threadIdx.y + 0.5f) / blockDim.y - 0.5f);
  float cover = __saturatef((0.5f - offset) * blockDim.x);

  for (int c = 0; c < 3; c++) {
    float mean = blockSum(scratch, src[from * 3 + c]) / (blockDim.x * blockDim.y);
    if (x < width && y < height) dst[(y * width + x) * 3 + c] = mean * cover;
  }
}
