// C = A x B for square matrices, twice. `naive` reads a whole
// row and a whole column from global memory for every element.
// In `tiled` a work-group fetches one block of each at a time,
// so every value fetched is used TILE times.
//
// Try this: compare the two passes' times, on a GPU and on a
// CPU, and set TILE to 8 and to 4.

#ifndef TILE
#define TILE 16
#endif

kernel void naive(global const float* a, global const float* b, global float* c,
                  int n)  //@ role=width
{
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0.0f;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

kernel void tiled(global const float* a, global const float* b, global float* c,
                  int n)  //@ role=width
{
  local float from_a[TILE][TILE], from_b[TILE][TILE];
  int column = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);

  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    // Zeros stand in for whatever lies beyond the matrix, so n
    // need not be a multiple of TILE.
    from_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0f;
    from_b[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += from_a[y][k] * from_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);  // all have finished with these blocks before the next replace them
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
