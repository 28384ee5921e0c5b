// CUDA's vectors are plain structs, so complex arithmetic is
// two operators of our own.

__device__ inline float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ inline float2 operator*(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

// How many steps z takes to escape, with a fraction that
// smooths the bands; 0 if it never does.
__device__ float escape(float2 z, float2 c, int iterations) {
  for (int i = 0; i < iterations; i++) {
    z = z * z + c;
    float squared = z.x * z.x + z.y * z.y;
    if (squared > 256.0f) return i + 4 - __log2f(__log2f(squared));
  }
  return 0;
}

extern "C" __global__ void julia(float4* out, int width, int height, float time,
                                 int iterations)  //@ value=80 min=4 max=400
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float2 z = make_float2((x - 0.5f * width) * 2 / height, (y - 0.5f * height) * 2 / height);
  float2 c = make_float2(-0.79f + 0.02f * sinf(0.5f * time), 0.17f);
  float glow = escape(z, c, iterations) / iterations;
  out[y * width + x] = make_float4(__saturatef(1.8f * glow), glow, 2.4f * glow * __expf(-3 * glow) + 0.1f, 1);
}
