// Sobel's slope across, clipped to 0..255, in four steps. Each
// is a pass of its own, so their times stand side by side.
// There is so little arithmetic that the goal is the speed of a
// plain copy.
#include "pixels.h"

// 1. The definition, a channel at a time.
kernel void naive(global const uchar* src, global uchar* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  for (int channel = 0; channel < 4; channel++) {
    float sum = 0.0f;
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        int pixel = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1);
        sum += dx * (2.0f - dy * dy) * src[pixel * 4 + channel];
      }
    }
    dst[(y * width + x) * 4 + channel] = convert_uchar_sat_rte(sum);
  }
}

// 2. Whole pixels, in integers, and no reads for the weights
// that are zero.
static inline int4 slope(global const uchar4* src, int x, int y, int width, int height) {
  return convert_int4(pixel_at(src, x + 1, y, width, height)) - convert_int4(pixel_at(src, x - 1, y, width, height));
}

static inline uchar4 sobel(global const uchar4* src, int x, int y, int width, int height) {
  int4 sum = slope(src, x, y - 1, width, height) + 2 * slope(src, x, y, width, height) +
             slope(src, x, y + 1, width, height);
  return convert_uchar4(clamp(sum, 0, 255));
}

kernel void whole_pixels(global const uchar4* src, global uchar4* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[y * width + x] = sobel(src, x, y, width, height);
}

// 3. For a CPU: a work-item does a whole row, sixteen bytes at
// a time. Only the row's ends need think of the edge.
static inline short16 four_slopes(global const uchar4* src, int i) {
  return convert_short16(four_at(src, i + 1)) - convert_short16(four_at(src, i - 1));
}

kernel void cpu(global const uchar4* src, global uchar4* dst, int width, int height) {
  int y = get_global_id(0), x = 1;
  int above = max(y - 1, 0) * width, here = y * width, below = min(y + 1, height - 1) * width;
  dst[here] = sobel(src, 0, y, width, height);
  for (; x + 4 < width; x += 4) {
    short16 sum = four_slopes(src, above + x) + (four_slopes(src, here + x) << 1) + four_slopes(src, below + x);
    put_four(dst, here + x, convert_uchar16(min(max(sum, (short16)(0)), (short16)(255))));
  }
  for (; x < width; x++) dst[here + x] = sobel(src, x, y, width, height);
}

// 4. For a GPU: neighbouring work-items take neighbouring
// columns, so their reads merge into one. Each does ROWS rows,
// and asks for all of them before it needs the first, so that
// it waits for memory only once.
kernel void gpu(global const uchar4* restrict src, global uchar4* restrict dst, int width, int height) {
  int x = get_global_id(0), top = get_global_id(1) * ROWS;
  if (x >= width) return;
  int4 slopes[ROWS + 2];
#pragma unroll
  for (int i = 0; i < ROWS + 2; i++) slopes[i] = slope(src, x, top + i - 1, width, height);
#pragma unroll
  for (int i = 0; i < ROWS; i++) {
    uchar4 result = convert_uchar4(clamp(slopes[i] + 2 * slopes[i + 1] + slopes[i + 2], 0, 255));
    if (top + i < height) dst[(top + i) * width + x] = result;
  }
}
