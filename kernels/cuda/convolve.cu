// Each block copies its tile and a halo into shared memory, and
// weighs it with a mask in constant memory. A host would fill
// the mask with cudaMemcpyToSymbol; here it is an argument like
// any other.

#define TILE 16
#define RADIUS 2
#define SIDE (2 * RADIUS + 1)

__constant__ float mask[SIDE][SIDE];  //@ values=-1,0,0,0,0, 0,-1,0,0,0, 0,0,1,0,0, 0,0,0,1,0, 0,0,0,0,1

__global__ void convolve(const float4* __restrict__ src, float4* __restrict__ dst, int width, int height) {
  __shared__ float4 tile[TILE + 2 * RADIUS][TILE + 2 * RADIUS];

  for (int v = threadIdx.y; v < TILE + 2 * RADIUS; v += TILE) {
    for (int u = threadIdx.x; u < TILE + 2 * RADIUS; u += TILE) {
      int x = min(max((int)blockIdx.x * TILE + u - RADIUS, 0), width - 1);
      int y = min(max((int)blockIdx.y * TILE + v - RADIUS, 0), height - 1);
      tile[v][u] = src[y * width + x];
    }
  }
  __syncthreads();

  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  if (x >= width || y >= height) return;

  float4 sum = make_float4(0, 0, 0, 1);
  for (int j = 0; j < SIDE; j++) {
    for (int i = 0; i < SIDE; i++) {
      const float4& pixel = tile[threadIdx.y + j][threadIdx.x + i];
      sum.x += mask[j][i] * pixel.x;
      sum.y += mask[j][i] * pixel.y;
      sum.z += mask[j][i] * pixel.z;
    }
  }
  dst[y * width + x] = sum;
}
