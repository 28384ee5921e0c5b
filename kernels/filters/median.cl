// The median of a neighbourhood ignores outliers, so specks
// vanish while edges stay sharp.
// Sorting branches a lot, which devices dislike. This guesses
// the median one bit at a time, from the highest, and keeps a
// bit if no more than half of the neighbours lie below the
// guess. All four channels are found at once.

kernel void median(global const uchar4* src,  //@ file=kiln:coffee
                   global uchar4* dst, int width, int height,
                   int radius)  //@ value=3 min=0 max=7
{
  int x = get_global_id(0), y = get_global_id(1);
  int side = 2 * radius + 1;

  int4 found = 0;
  for (int bit = 128; bit > 0; bit /= 2) {
    int4 guess = found + bit, below = 0;
    for (int dy = -radius; dy <= radius; dy++) {
      global const uchar4* row = src + clamp(y + dy, 0, height - 1) * width;
      for (int dx = -radius; dx <= radius; dx++) {
        // A comparison of vectors gives -1 where it holds.
        below -= convert_int4(row[clamp(x + dx, 0, width - 1)]) < guess;
      }
    }
    found = select(found, guess, below <= side * side / 2);
  }
  dst[y * width + x] = convert_uchar4(found);
}
