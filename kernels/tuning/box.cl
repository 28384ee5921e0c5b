// The mean of 15x15 pixels, in four steps. Each is a pass of
// its own, so their times stand side by side.
#include "pixels.h"

// 1. The definition: 225 reads for each pixel.
kernel void naive(global const uchar4* src, global uchar4* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  uint4 sum = 0;
  for (int dy = -7; dy <= 7; dy++) {
    for (int dx = -7; dx <= 7; dx++) sum += convert_uint4(pixel_at(src, x + dx, y + dy, width, height));
  }
  dst[y * width + x] = convert_uchar4((sum + 112) / 225);
}

// 2. Down and then across takes 30 reads, and a picture in
// between. The sums fit in 16 bits.
kernel void down(global const uchar4* src, global ushort4* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  ushort4 sum = 0;
  for (int dy = -7; dy <= 7; dy++) sum += convert_ushort4(pixel_at(src, x, y + dy, width, height));
  dst[y * width + x] = sum;
}

kernel void across(global const ushort4* src, global uchar4* dst, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  ushort4 sum = 112;
  for (int dx = -7; dx <= 7; dx++) sum += src[y * width + clamp(x + dx, 0, width - 1)];
  dst[y * width + x] = convert_uchar4(sum / (ushort4)(225));
}

// 3. For a CPU: a work-item does BAND rows, sixteen bytes at a
// time. It keeps a line of column sums, and moves them down by
// adding the row that enters and subtracting the one that
// leaves. The picture must be 4 pixels wide.
#define SPAN 512

kernel void cpu(global const uchar4* src, global uchar4* dst, int width, int height) {
  int top = get_global_id(0) * BAND;
  for (int start = 0; start < width && width >= 4; start += SPAN) {
    ushort4 line[SPAN + 32];
    int end = min(start + SPAN, width), origin = start - 12;
    int from = max(origin, 0), to = min(end + 8, width), whole = to - (to - from) % 4;
    for (int x = from; x < to; x++) line[x - origin] = 0;

    // The first 14 rounds only fill the line.
    for (int y = top - 14; y < min(top + BAND, height); y++) {
      int enters = clamp(y + 7, 0, height - 1) * width, leaves = clamp(y - 8, 0, height - 1) * width;
      ushort full = y > top ? 255 : 0;
      for (int x = from; x < whole; x += 4) {
        ushort16 sum = sums_at(line, x - origin) + convert_ushort16(four_at(src, enters + x));
        put_sums(line, x - origin, sum - (convert_ushort16(four_at(src, leaves + x)) & full));
      }
      for (int x = whole; x < to; x++) {
        line[x - origin] += convert_ushort4(src[enters + x]) - (convert_ushort4(src[leaves + x]) & full);
      }
      if (y < top) continue;
      for (int x = origin; x < 0; x++) line[x - origin] = line[-origin];
      for (int x = width; x < end + 8; x++) line[x - origin] = line[width - 1 - origin];

      for (int next = start; next < end; next += 4) {
        int x = min(next, width - 4);  // the last four may overlap those before
        ushort16 sum = 112;
#pragma unroll
        for (int dx = -7; dx <= 7; dx++) sum += sums_at(line, x + dx - origin);
        put_four(dst, y * width + x, convert_uchar16(sum / (ushort16)(225)));
      }
    }
  }
}

// 4. For a GPU: a group of GROUP work-items does a tile of ROWS
// rows, with running sums both ways and local memory in
// between. Two 16-bit sums share each 32-bit register, so one
// addition serves two channels.
#define TILE (GROUP - 16)
#define RUN 16

static inline uint2 paired(uchar4 pixel) { return (uint2)(as_uint(pixel), as_uint(pixel) >> 8) & 0x00FF00FFu; }

// 74565 is 2^24 / 225, which leaves the rounded mean in the top
// byte.
static inline uchar4 mean_of(uint2 sums) {
  return convert_uchar4(((uint4)(sums & 0xFFFFu, sums >> 16) * 74565u + 0x800000u) >> 24);
}

kernel void gpu(global const uchar4* src, global uchar4* dst, int width, int height) {
  // The odd lengths put the rows in different banks of the
  // local memory.
  local uint2 between[ROWS][GROUP + 1];
  local uchar4 done[ROWS][TILE + 1];
  int me = get_local_id(0), left = get_group_id(0) * TILE, top = get_group_id(1) * ROWS;

  // Neighbouring work-items take neighbouring columns, so their
  // reads merge into one.
  uint2 column[ROWS + 14], sum = 0;
#pragma unroll
  for (int i = 0; i < ROWS + 14; i++) column[i] = paired(pixel_at(src, left + me - 8, top + i - 7, width, height));
#pragma unroll
  for (int i = 0; i < ROWS + 14; i++) {
    sum += column[i];
    if (i >= 14) between[i - 14][me] = sum, sum -= column[i - 14];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int job = me; job < ROWS * TILE / RUN; job += GROUP) {
    int row = job % ROWS, first = job / ROWS * RUN;
    uint2 run[RUN + 14], total = 0;
#pragma unroll
    for (int i = 0; i < RUN + 14; i++) {
      total += run[i] = between[row][first + i + 1];
      if (i >= 14) done[row][first + i - 14] = mean_of(total), total -= run[i - 14];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Back to neighbouring columns, so that the writes merge too.
  if (me >= TILE || left + me >= width) return;
#pragma unroll
  for (int row = 0; row < ROWS; row++) {
    if (top + row < height) dst[(top + row) * width + left + me] = done[row][me];
  }
}
