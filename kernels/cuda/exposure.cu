// Local exposure. One kernel meters each tile of a photograph,
// with a reduction that is a template over its operation. A
// second gives each pixel the tone curve that its tiles ask
// for. Left of `split`, the photograph stays as it was.

constexpr int TILE = 64;

struct Least {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return b < a ? b : a;
  }
};

struct Most {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};

struct Sum {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

// Lanes swap values with partners ever nearer, until each run
// of `Lanes` agrees. Shuffles need no shared memory.
template <int Lanes, class T, class Op>
__device__ T warpReduce(T value, Op op) {
  for (int gap = Lanes / 2; gap > 0; gap /= 2) value = op(value, __shfl_xor_sync(0xFFFFFFFF, value, gap));
  return value;
}

// Only thread 0 is sure to get the whole block's result.
template <int Threads, class T, class Op>
__device__ T blockReduce(T value, Op op) {
  constexpr int WARPS = Threads / 32;
  __shared__ T results[WARPS];
  value = warpReduce<32>(value, op);
  if (threadIdx.x % 32 == 0) results[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < 32) value = warpReduce<WARPS>(results[threadIdx.x % WARPS], op);
  __syncthreads();
  return value;
}

__device__ float luma(float4 pixel) { return 0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z; }

// A block for each tile, and a thread for each of its columns.
// A tile's reading is its darkest, mean and brightest luma.
__global__ void meter(const float4* src, float4* tiles, int src_width, int src_height) {
  int x = blockIdx.x * TILE + threadIdx.x;
  float low = 1, high = 0, sum = 0;
  int count = 0;
  for (int y = blockIdx.y * TILE; y < min((blockIdx.y + 1) * TILE, src_height) && x < src_width; y++) {
    float value = luma(src[y * src_width + x]);
    low = fminf(low, value), high = fmaxf(high, value), sum += value, count++;
  }
  low = blockReduce<TILE>(low, Least());
  high = blockReduce<TILE>(high, Most());
  sum = blockReduce<TILE>(sum, Sum());
  count = blockReduce<TILE>(count, Sum());
  if (threadIdx.x == 0) tiles[blockIdx.y * gridDim.x + blockIdx.x] = make_float4(low, sum / count, high, 1);
}

// Takes the darkest towards black, the brightest towards
// white, and the mean to a middle gray. The margin keeps a
// flat tile's noise from filling the whole range.
__device__ float curve(float value, float4 tile) {
  const float margin = 0.04f;
  float low = tile.x - margin, range = tile.z + margin - low;
  float t = __saturatef((value - low) / range), mean = (tile.y - low) / range;
  return t * (1 - mean) / (t * (1 - mean) + mean * (1 - t));
}

__global__ void expose(const float4* src, const float4* tiles, float4* dst, int width, int height,
                       float strength,  //@ value=0.8 min=0 max=1
                       float split)     //@ value=0.45 min=0 max=1
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // The four nearest tiles' curves are blended, to hide seams.
  int columns = (width + TILE - 1) / TILE, rows = (height + TILE - 1) / TILE;
  float u = fmaxf((x + 0.5f) / TILE - 0.5f, 0), v = fmaxf((y + 0.5f) / TILE - 0.5f, 0);
  int left = u, top = v;
  float4 pixel = src[y * width + x];
  float before = luma(pixel), after = 0;
  for (int j = top; j <= top + 1; j++) {
    for (int i = left; i <= left + 1; i++) {
      float4 tile = tiles[min(j, rows - 1) * columns + min(i, columns - 1)];
      after += (1 - fabsf(u - i)) * (1 - fabsf(v - j)) * curve(before, tile);
    }
  }
  float gain = x < split * width ? 1 : 1 + strength * (after - before) / (before + 0.02f);
  dst[y * width + x] = make_float4(pixel.x * gain, pixel.y * gain, pixel.z * gain, 1);
  if (x == int(split * width)) dst[y * width + x] = make_float4(1, 1, 1, 1);
}
