// A GPU runs work-items in warps of about 32, and moves global
// memory in sectors of 32 bytes. When a warp asks for
// neighbouring floats, every byte that moves is wanted: the
// access is coalesced. When it asks for floats that lie far
// apart, each drags a whole sector along.
//
// All three kernels transpose a matrix: row y of `src` becomes
// column y of `dst`, whose rows are `rows` long.

// A warp reads along a row, but writes down a column, and so
// uses 4 bytes of every 32.
kernel void naive(global const float* src, global float* dst, int columns, int rows) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= columns || y >= rows) return;
  float value = src[y * columns + x];
  dst[x * rows + y] = value;
}

// A group of 32x8 turns a tile of 32x32 in local memory, four
// elements to a member, and so both reads and writes along
// rows. But local memory is dealt out to 32 banks, a float to
// each in turn, and a bank serves one address at a time. A
// column of this tile lies all in one bank: 32 turns.
kernel void tiled(global const float* src, global float* dst, int columns, int rows) {
  local float tile[32][32];
  int lx = get_local_id(0), ly = get_local_id(1);
  int left = get_group_id(0) * 32, top = get_group_id(1) * 32;

  for (int j = ly; j < 32; j += 8) {
    if (left + lx < columns && top + j < rows) tile[j][lx] = src[(top + j) * columns + left + lx];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = ly; j < 32; j += 8) {
    if (top + lx < rows && left + j < columns) dst[(left + j) * rows + top + lx] = tile[lx][j];
  }
}

// The same, but for one unused float in each row of the tile.
// Every row now starts one bank further on, so a column lies in
// 32 different banks, and takes one turn.
kernel void padded(global const float* src, global float* dst, int columns, int rows) {
  local float tile[32][33];
  int lx = get_local_id(0), ly = get_local_id(1);
  int left = get_group_id(0) * 32, top = get_group_id(1) * 32;

  for (int j = ly; j < 32; j += 8) {
    if (left + lx < columns && top + j < rows) tile[j][lx] = src[(top + j) * columns + left + lx];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = ly; j < 32; j += 8) {
    if (top + lx < rows && left + j < columns) dst[(left + j) * rows + top + lx] = tile[lx][j];
  }
}
