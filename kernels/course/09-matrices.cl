// A matrix lies in a buffer as a picture does: element (row,
// column) is at row * columns + column. In C = A x B, each
// element of C is a row of A times a column of B. Here B is a
// photograph, and each row of A says which of its rows to
// blend, so the product is a mirror from a funfair.
//
// A is height by height. B and C are height by width.

#ifndef TILE
#define TILE 16
#endif

// Each work-item fetches a whole row and a whole column, though
// its neighbours fetch the very same numbers.
kernel void naive(global const float* a, global const float* b, global float* c, int width, int height) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0.0f;
  for (int k = 0; k < height; k++) {
    sum += a[row * height + k] * b[k * width + column];
  }
  c[row * width + column] = sum;
}

// A group walks along A and down B a tile at a time. Each
// member fetches one number of each tile, and TILE members use
// it, so global memory is read TILE times less often.
kernel void tiled(global const float* a, global const float* b, global float* c, int width, int height) {
  local float of_a[TILE][TILE], of_b[TILE][TILE];
  int column = get_global_id(0), row = get_global_id(1);
  int lx = get_local_id(0), ly = get_local_id(1);

  float sum = 0.0f;
  for (int start = 0; start < height; start += TILE) {
    // Zeros fill the part of a tile that overhangs its matrix.
    of_a[ly][lx] = row < height && start + lx < height ? a[row * height + start + lx] : 0.0f;
    of_b[ly][lx] = start + ly < height && column < width ? b[(start + ly) * width + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < TILE; k++) {
      sum += of_a[ly][k] * of_b[k][lx];
    }
    // Nobody may fetch the next tiles while these are in use.
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < height && column < width) c[row * width + column] = sum;
}
