// A texture blends the four pixels around any point. The
// comment says what a host's cudaTextureDesc would.

__global__ void swirl(cudaTextureObject_t photo,  //@ file=kiln:chelsea filter=linear address=edge
                      float4* out, int width, int height,
                      float twist,  //@ value=2.5 min=-8 max=8
                      float reach)  //@ value=0.3 min=0.05 max=1
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float u = x + 0.5f - 0.5f * width;
  float v = y + 0.5f - 0.5f * height;
  float far = sqrtf(u * u + v * v) / (reach * height);
  float sine, cosine;
  sincosf(twist * expf(-far * far), &sine, &cosine);
  out[y * width + x] = tex2D<float4>(photo, 0.5f * width + u * cosine - v * sine, 0.5f * height + u * sine + v * cosine);
}
