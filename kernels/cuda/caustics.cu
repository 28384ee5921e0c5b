// Each thread follows one ray through a wavy surface, and adds
// its light to the four pixels where it lands. Many rays land
// together, so the sums are atomic.

__device__ void splat(float4* floor, int width, int height, int x, int y, float light) {
  float4* pixel = floor + (y + height) % height * width + (x + width) % width;
  atomicAdd(&pixel->x, 0.12f * light);
  atomicAdd(&pixel->y, 0.32f * light);
  atomicAdd(&pixel->z, 0.45f * light);
}

__global__ void caustics(float4* pool,  //@ fill="c == 3"
                         int width, int height, float time,
                         float depth)  //@ value=0.05 min=0 max=0.15
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float u = x, v = y;
  const int waves[3][2] = {{5, 1}, {-3, 3}, {2, -4}};
  for (int i = 0; i < 3; i++) {
    float phase = 6.2831853f * (waves[i][0] * (float)x / width + waves[i][1] * (float)y / height) + time * (1 + 0.3f * i);
    float bend = 0.25f * depth * height * __cosf(phase);
    u += bend * waves[i][0] * height / width;
    v += bend * waves[i][1];
  }
  int left = __float2int_rd(u), top = __float2int_rd(v);
  for (int corner = 0; corner < 4; corner++) {
    int px = left + corner % 2, py = top + corner / 2;
    splat(pool, width, height, px, py, (1 - fabsf(u - px)) * (1 - fabsf(v - py)));
  }
}
