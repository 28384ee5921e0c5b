// A 25x25 Gaussian blur with a sigma of 4, in four steps. Each
// is a pass of its own, so their times stand side by side.
#include "pixels.h"

constant float kWeights[13] = {0.0999084f, 0.0968345f, 0.0881688f, 0.0754148f, 0.0605975f, 0.0457414f, 0.0324355f,
                               0.0216067f, 0.0135211f, 0.0079487f, 0.0043897f, 0.0022773f, 0.0011099f};
static inline float weight(int offset) { return kWeights[offset < 0 ? -offset : offset]; }

// 1. The definition: 625 reads for each pixel.
kernel void naive(global const uchar4* src, global uchar4* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0.5f;
  for (int dy = -12; dy <= 12; dy++) {
    for (int dx = -12; dx <= 12; dx++) {
      sum += weight(dx) * weight(dy) * convert_float4(pixel_at(src, x + dx, y + dy, width, height));
    }
  }
  dst[y * width + x] = convert_uchar4(sum);
}

// 2. A better algorithm comes before any tuning. Down and then
// across takes 50 reads, and a picture in between.
kernel void down(global const uchar4* src, global float4* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0.0f;
  for (int dy = -12; dy <= 12; dy++) sum += weight(dy) * convert_float4(pixel_at(src, x, y + dy, width, height));
  dst[y * width + x] = sum;
}

kernel void across(global const float4* src, global uchar4* dst, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0.5f;
  for (int dx = -12; dx <= 12; dx++) sum += weight(dx) * src[y * width + clamp(x + dx, 0, width - 1)];
  dst[y * width + x] = convert_uchar4(sum);
}

// 3. For a CPU: a work-item does four rows, two pixels at a
// time. A value is fetched and converted once for all four, and
// what lies in between is only four short lines, which stay in
// the cache. The picture must be 2 pixels wide.
#define SPAN 256
typedef struct __attribute__((packed)) {
  float8 values;
} Two;
typedef struct __attribute__((packed)) {
  uchar8 bytes;
} TwoPixels;
static inline float8 two_at(const float4* line, int i) { return ((const Two*)(line + i))->values; }

kernel void cpu(global const uchar4* src, global uchar4* dst, int width, int height) {
  int top = get_global_id(0) * 4;
  global const uchar4* rows[28];
  for (int i = 0; i < 28; i++) rows[i] = src + clamp(top + i - 12, 0, height - 1) * width;

  for (int start = 0; start < width && width >= 2; start += SPAN) {
    float4 lines[4][SPAN + 28];
    int end = min(start + SPAN, width), origin = start - 14;
    for (int next = max(origin, 0); next < min(end + 12, width); next += 2) {
      int x = min(next, width - 2);  // the last two may overlap those before
      float8 sums[4] = {0.0f};
#pragma unroll
      for (int i = 0; i < 28; i++) {
        float8 value = convert_float8(((global const TwoPixels*)(rows[i] + x))->bytes);
#pragma unroll
        for (int row = 0; row < 4; row++) {
          if (i >= row && i <= row + 24) sums[row] += weight(i - row - 12) * value;
        }
      }
#pragma unroll
      for (int row = 0; row < 4; row++) ((Two*)(lines[row] + x - origin))->values = sums[row];
    }

    for (int row = 0; row < min(4, height - top); row++) {
      float4* line = lines[row];
      for (int x = origin; x < 0; x++) line[x - origin] = line[-origin];
      for (int x = width; x < end + 12; x++) line[x - origin] = line[width - 1 - origin];
      for (int next = start; next < end; next += 2) {
        int x = min(next, width - 2), at = x - origin;
        float8 sum = weight(0) * two_at(line, at) + 0.5f;
#pragma unroll
        for (int i = 1; i <= 12; i++) sum += weight(i) * (two_at(line, at - i) + two_at(line, at + i));
        ((global TwoPixels*)(dst + (top + row) * width + x))->bytes = convert_uchar8(sum);
      }
    }
  }
}

// 4. For a GPU: a group of GROUP work-items does a tile of ROWS
// rows, and keeps what lies in between in local memory. Each
// work-item makes several sums at once, in registers, so that a
// value is fetched once and used many times.
#define TILE (GROUP - 24)
#define RUN 8

// A GPU converts between bytes and floats far slower than it
// adds. The last bits of 2^23 + n are n.
static inline float4 widened(uchar4 bytes) { return as_float4(convert_uint4(bytes) | 0x4B000000u) - 8388608.0f; }
static inline uchar4 narrowed(float4 value) { return convert_uchar4(as_uint4(value + 8388608.0f) & 255u); }

kernel void gpu(global const uchar4* src, global uchar4* dst, int width, int height) {
  // The odd lengths put the rows in different banks of the
  // local memory.
  local float4 between[ROWS][GROUP + 1];
  local uchar4 done[ROWS][TILE + 1];
  int me = get_local_id(0), left = get_group_id(0) * TILE, top = get_group_id(1) * ROWS;

  // Neighbouring work-items take neighbouring columns, so their
  // reads merge into one.
  float4 column[ROWS] = {0.0f};
#pragma unroll
  for (int i = 0; i < ROWS + 24; i++) {
    float4 value = widened(pixel_at(src, left + me - 12, top + i - 12, width, height));
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
      if (i >= row && i <= row + 24) column[row] += weight(i - row - 12) * value;
    }
  }
#pragma unroll
  for (int row = 0; row < ROWS; row++) between[row][me] = column[row];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int job = me; job < ROWS * TILE / RUN; job += GROUP) {
    int row = job % ROWS, first = job / ROWS * RUN;
    float4 run[RUN] = {0.0f};
#pragma unroll
    for (int i = 0; i < RUN + 24; i++) {
      float4 value = between[row][first + i];
#pragma unroll
      for (int k = 0; k < RUN; k++) {
        if (i >= k && i <= k + 24) run[k] += weight(i - k - 12) * value;
      }
    }
#pragma unroll
    for (int k = 0; k < RUN; k++) done[row][first + k] = narrowed(run[k]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Back to neighbouring columns, so that the writes merge too.
  if (me >= TILE || left + me >= width) return;
#pragma unroll
  for (int row = 0; row < ROWS; row++) {
    if (top + row < height) dst[(top + row) * width + left + me] = done[row][me];
  }
}
