// Cooperative groups: a block, its tiles of up to 32 threads, and the grid's indices.
#pragma once
#pragma clang system_header

// A tile shuffles vectors too, lane by lane.
#define __VECTOR_SHUFFLE(T, name)                                 \
  __device__ inline T##2 name(T##2 value, int by, int width) {    \
    value.x = name(value.x, by, width);                           \
    value.y = name(value.y, by, width);                           \
    return value;                                                 \
  }                                                               \
  __device__ inline T##4 name(T##4 value, int by, int width) {    \
    const T##2 low = name(T##2{value.x, value.y}, by, width);     \
    const T##2 high = name(T##2{value.z, value.w}, by, width);    \
    return {low.x, low.y, high.x, high.y};                        \
  }
#define __VECTOR_SHUFFLES(name) __VECTOR_SHUFFLE(int, name) __VECTOR_SHUFFLE(uint, name) __VECTOR_SHUFFLE(float, name)
__VECTOR_SHUFFLES(__shfl)
__VECTOR_SHUFFLES(__shfl_up)
__VECTOR_SHUFFLES(__shfl_down)
__VECTOR_SHUFFLES(__shfl_xor)

namespace cooperative_groups {

// A block or a tile, whose size is known only when the kernel runs.
struct thread_group {
  uint threads;

  __DEVICE(__BARRIER) void sync() const;
  __device__ uint size() const { return threads; }
  __device__ uint num_threads() const { return threads; }
  __device__ uint thread_rank() const { return rank_in_block() % threads; }
  static __DEVICE("kiln_rank()") uint rank_in_block();
};

struct thread_block {
  static __DEVICE(__BARRIER) void sync();
  static __DEVICE("kiln_rank()") uint thread_rank();
  static __DEVICE("kiln_threads()") uint size();
  static __DEVICE("kiln_threads()") uint num_threads();
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
  __device__ operator thread_group() const { return {size()}; }
};

struct grid_group {
  static __DEVICE("!a barrier for the whole grid") void sync();
  static __device__ ulong block_rank() { return (blockIdx.z * (ulong)gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static __device__ ulong num_blocks() { return (ulong)gridDim.x * gridDim.y * gridDim.z; }
  static __device__ ulong thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static __device__ ulong size() { return num_blocks() * thread_block::size(); }
  static __device__ ulong num_threads() { return size(); }
};

template <uint threads, class Parent = thread_block>
struct thread_block_tile {
  static_assert(threads <= warpSize, "Kiln cannot translate a tile of more than 32 threads to OpenCL.");

  static __DEVICE(__BARRIER) void sync();
  static constexpr uint size() { return threads; }
  static constexpr uint num_threads() { return threads; }
  static __device__ uint thread_rank() { return thread_block::thread_rank() % threads; }
  static __device__ uint meta_group_rank() { return thread_block::thread_rank() % Parent::size() / threads; }
  static __device__ uint meta_group_size() { return (Parent::size() + threads - 1) / threads; }

  // clang-format off
  template <class T> static __device__ T shfl(T value, int rank) { return __shfl(value, rank, threads); }
  template <class T> static __device__ T shfl_up(T value, uint by) { return __shfl_up(value, by, threads); }
  template <class T> static __device__ T shfl_down(T value, uint by) { return __shfl_down(value, by, threads); }
  template <class T> static __device__ T shfl_xor(T value, uint bits) { return __shfl_xor(value, bits, threads); }
  // clang-format on

  static __device__ uint ballot(int vote) {
    const uint first = thread_block::thread_rank() % warpSize / threads * threads;
    return __ballot(vote) >> first & ~0U >> (warpSize - threads);
  }
  static __device__ int any(int vote) { return ballot(vote) != 0; }
  static __device__ int all(int vote) { return ballot(!vote) == 0; }
  __device__ operator thread_group() const { return {threads}; }

  // A tile of a tile may be kept as a plain tile. It then counts its place in the block.
  template <class Other>
  __device__ operator thread_block_tile<threads, Other>() const {
    return {};
  }
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_group tiled_partition(thread_group, uint threads) { return {threads}; }

template <uint threads, class Parent>
__device__ thread_block_tile<threads, Parent> tiled_partition(Parent) {
  return {};
}

__DEVICE(__BARRIER) void sync(thread_block);
__DEVICE(__BARRIER) void sync(thread_group);
__DEVICE("!a barrier for the whole grid") void sync(grid_group);
template <uint threads, class Parent>
__DEVICE(__BARRIER) void sync(thread_block_tile<threads, Parent>);

#define __COMBINER(name, combined)                                \
  template <class T>                                              \
  struct name {                                                   \
    __device__ T operator()(T a, T b) const { return combined; } \
  };
__COMBINER(plus, a + b)
__COMBINER(less, b < a ? b : a)
__COMBINER(greater, a < b ? b : a)
__COMBINER(bit_and, a& b)
__COMBINER(bit_or, a | b)
__COMBINER(bit_xor, a ^ b)

template <class Tile, class T, class Combiner>
__device__ T reduce(Tile tile, T value, Combiner combine) {
  for (uint gap = Tile::size() / 2; gap > 0; gap /= 2) value = combine(value, tile.shfl_xor(value, gap));
  return value;
}

template <class Tile, class T, class Combiner = plus<T>>
__device__ T inclusive_scan(Tile tile, T value, Combiner combine = {}) {
  for (uint gap = 1; gap < Tile::size(); gap *= 2) {
    const T before = tile.shfl_up(value, gap);
    if (tile.thread_rank() >= gap) value = combine(before, value);
  }
  return value;
}

template <class Tile, class T, class Combiner = plus<T>>
__device__ T exclusive_scan(Tile tile, T value, Combiner combine = {}) {
  const T before = tile.shfl_up(inclusive_scan(tile, value, combine), 1);
  return tile.thread_rank() == 0 ? T() : before;
}

}  // namespace cooperative_groups
