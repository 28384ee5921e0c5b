// C = A B, in tiles of local memory. Each work-item computes ROWS × COLUMNS cells, and the tiles are DEPTH deep.
#define TILE_WIDTH (block_size_x * COLUMNS)
#define TILE_HEIGHT (block_size_y * ROWS)

kernel void product(global const float* A, global const float* B, global float* C, int M, int N, int K) {
  local float a[TILE_HEIGHT][DEPTH + PADDING];
  local float b[DEPTH][TILE_WIDTH];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * TILE_HEIGHT;
  int rank = y * block_size_x + x;
  float sums[ROWS][COLUMNS] = {{0}};

  for (int start = 0; start < K; start += DEPTH) {
    for (int i = rank; i < TILE_HEIGHT * DEPTH; i += block_size_x * block_size_y)
      a[i / DEPTH][i % DEPTH] = A[(top + i / DEPTH) * K + start + i % DEPTH];
    for (int i = rank; i < DEPTH * TILE_WIDTH; i += block_size_x * block_size_y)
      b[i / TILE_WIDTH][i % TILE_WIDTH] = B[(start + i / TILE_WIDTH) * N + left + i % TILE_WIDTH];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; ++k) {
      for (int row = 0; row < ROWS; ++row) {
        for (int column = 0; column < COLUMNS; ++column)
          sums[row][column] += a[y + row * block_size_y][k] * b[k][x + column * block_size_x];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int row = 0; row < ROWS; ++row) {
    for (int column = 0; column < COLUMNS; ++column)
      C[(top + y + row * block_size_y) * N + left + x + column * block_size_x] = sums[row][column];
  }
}
