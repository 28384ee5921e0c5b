// A few blocks stride over the whole picture. Each counts into
// shared memory, and adds its counts to the total.

constexpr int kBins = 256;

__global__ void histogram(const unsigned char* image,  //@ file=kiln:coffee
                          unsigned int* counts,        //@ count=256
                          int n)                       //@ value="image.count"
{
  __shared__ unsigned int local[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) local[bin] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    atomicAdd(&local[image[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&counts[bin], local[bin]);
}
