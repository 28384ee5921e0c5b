// What the four tuning presets share: reading beyond a
// picture's edge, and four pixels as one vector.

// Beyond the edge, the outermost pixels repeat.
static inline uchar4 pixel_at(global const uchar4* src, int x, int y, int width, int height) {
  return src[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

// Pixels i to i + 3. Unlike vload16, a packed struct becomes
// one unaligned move on every CPU driver.
typedef struct __attribute__((packed)) {
  uchar16 bytes;
} Four;
typedef struct __attribute__((packed)) {
  ushort16 sums;
} FourSums;

static inline uchar16 four_at(global const uchar4* src, int i) { return ((global const Four*)(src + i))->bytes; }
static inline void put_four(global uchar4* dst, int i, uchar16 bytes) { ((global Four*)(dst + i))->bytes = bytes; }
static inline ushort16 sums_at(const ushort4* line, int i) { return ((const FourSums*)(line + i))->sums; }
static inline void put_sums(ushort4* line, int i, ushort16 sums) { ((FourSums*)(line + i))->sums = sums; }
