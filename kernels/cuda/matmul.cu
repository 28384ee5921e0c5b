// C = A B for square matrices. A block walks along A and down B
// one tile at a time, and uses each value TILE times.

#ifndef TILE
#define TILE 16
#endif

__global__ void matmul(const float* A, const float* B, float* C, int n) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  const unsigned tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TILE + ty;
  const int column = blockIdx.x * TILE + tx;

  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    a[ty][tx] = row < n && start + tx < n ? A[row * n + start + tx] : 0.0f;
    b[ty][tx] = column < n && start + ty < n ? B[(start + ty) * n + column] : 0.0f;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k++) sum += a[ty][k] * b[k][tx];
    __syncthreads();
  }
  if (row < n && column < n) C[row * n + column] = sum;
}
