// The median of 5x5 pixels, in four steps. Each is a pass of
// its own, so their times stand side by side.
#include "pixels.h"

// 1. The definition: sort each channel's 25 values. Every
// comparison is a branch that nothing can predict.
kernel void naive(global const uchar* src, global uchar* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  for (int channel = 0; channel < 4; channel++) {
    uchar values[25];
    for (int i = 0; i < 25; i++) {
      int pixel = clamp(y + i / 5 - 2, 0, height - 1) * width + clamp(x + i % 5 - 2, 0, width - 1), place = i;
      uchar value = src[pixel * 4 + channel];
      for (; place > 0 && values[place - 1] > value; place--) values[place] = values[place - 1];
      values[place] = value;
    }
    dst[(y * width + x) * 4 + channel] = values[12];
  }
}

// 2. A fixed network of min and max, on all four channels at
// once: about 190 operations and no branch.
#define INLINE static inline __attribute__((always_inline))
#define T uint4
#define NAMED(name) name##1
#include "median-network.h"

// Each channel goes into the top byte of a 32-bit lane.
// Whatever lands below it cannot change the median's.
INLINE uint4 lanes_of(uchar4 pixel) { return as_uint(pixel) * (uint4)(1 << 24, 1 << 16, 1 << 8, 1); }
INLINE uchar4 pixel_of(uint4 lanes) { return convert_uchar4(lanes >> 24); }

// The five values around (x, y), sorted.
INLINE void row1(Five1* row, global const uchar4* src, int x, int y, int width, int height) {
#pragma unroll
  for (int i = 0; i < 5; i++) row->v[i] = lanes_of(pixel_at(src, x + i - 2, y, width, height));
  sort1(row->v);
}

kernel void network(global const uchar4* src, global uchar4* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  Five1 rows[5];
  Ten1 upper, lower;
#pragma unroll
  for (int i = 0; i < 5; i++) row1(&rows[i], src, x, y + i - 2, width, height);
  merge1(upper.v, rows[0].v, rows[1].v, 1);
  merge1(lower.v, rows[2].v, rows[3].v, 1);
  dst[y * width + x] = pixel_of(median1(upper.v, lower.v, rows[4].v));
}

// 3. For a CPU: sixteen bytes at a time. A work-item walks down
// BAND rows, two at a step. A row is sorted once, not five
// times, and the two medians share four rows: 60 operations
// each.
#define T uchar16
#define NAMED(name) name##4
#include "median-network.h"

INLINE void row4(Five4* row, global const uchar4* src, int x, int y, int width, int height) {
#pragma unroll
  for (int i = 0; i < 5; i++) row->v[i] = four_at(src, clamp(y, 0, height - 1) * width + x + i - 2);
  sort4(row->v);
}

INLINE void four_columns(global const uchar4* src, global uchar4* dst, int x, int top, int end, int width, int height) {
  Five4 above, first, here, next, below, last;
  Ten4 upper, lower;
  row4(&above, src, x, top - 2, width, height), row4(&first, src, x, top - 1, width, height);
  row4(&here, src, x, top, width, height), row4(&next, src, x, top + 1, width, height);
  merge4(upper.v, first.v, here.v, 1);
  for (int y = top; y < end; y += 2) {
    row4(&below, src, x, y + 2, width, height), row4(&last, src, x, y + 3, width, height);
    merge4(lower.v, next.v, below.v, 1);
    put_four(dst, y * width + x, median4(upper.v, lower.v, above.v));
    if (y + 1 < end) put_four(dst, (y + 1) * width + x, median4(upper.v, lower.v, last.v));
    above = here, here = below, next = last, upper = lower;
  }
}

// The few columns at the edges go one by one.
INLINE void one_column(global const uchar4* src, global uchar4* dst, int x, int top, int end, int width, int height) {
  Five1 above, first, here, next, below, last;
  Ten1 upper, lower;
  row1(&above, src, x, top - 2, width, height), row1(&first, src, x, top - 1, width, height);
  row1(&here, src, x, top, width, height), row1(&next, src, x, top + 1, width, height);
  merge1(upper.v, first.v, here.v, 1);
  for (int y = top; y < end; y += 2) {
    row1(&below, src, x, y + 2, width, height), row1(&last, src, x, y + 3, width, height);
    merge1(lower.v, next.v, below.v, 1);
    dst[y * width + x] = pixel_of(median1(upper.v, lower.v, above.v));
    if (y + 1 < end) dst[(y + 1) * width + x] = pixel_of(median1(upper.v, lower.v, last.v));
    above = here, here = below, next = last, upper = lower;
  }
}

kernel void cpu(global const uchar4* src, global uchar4* dst, int width, int height) {
  int top = get_global_id(0) * BAND, end = min(top + BAND, height);
  for (int x = 0; x < width;) {
    if (x >= 2 && x + 6 <= width) {
      four_columns(src, dst, x, top, end, width, height);
      x += 4;
    } else {
      one_column(src, dst, x++, top, end, width, height);
    }
  }
}

// 4. For a GPU: the same walk, with one column for each
// work-item, so that the reads of neighbours merge into one.
kernel void gpu(global const uchar4* restrict src, global uchar4* restrict dst, int width, int height) {
  int x = get_global_id(0), top = get_global_id(1) * ROWS;
  if (x < width) one_column(src, dst, x, top, min(top + ROWS, height), width, height);
}
