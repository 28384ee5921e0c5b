// The members of a group do not run in step. A barrier holds
// each of them until all have arrived, so that what was written
// before it can be read after it. Every member must reach it:
// never put one inside an `if` that only some pass. Here each
// group sorts an upright strip of pixels by brightness,
// swapping odd and even pairs of neighbours in turn.

float brightness(float4 color) { return dot(color.xyz, (float3)(0.299f, 0.587f, 0.114f)); }

kernel void sort_pixels(global const float4* src,  //@ file=kiln:coffee
                        global float4* dst, int width, int height,
                        local float4* strip,  //@ count="local_x * local_y"
                        int rounds)           //@ value=40 min=0 max=64
{
  int x = get_global_id(0), y = get_global_id(1);
  int rank = get_local_id(1), members = get_local_size(1), me = get_local_id(0) * members + rank;

  strip[me] = src[min(y, height - 1) * width + min(x, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int turn = 0; turn < rounds; turn++) {
    // Every second member looks after one pair, so no two touch
    // the same pixel within a round.
    if (rank % 2 == turn % 2 && rank + 1 < members && y + 1 < height) {
      float4 upper = strip[me], lower = strip[me + 1];
      if (brightness(upper) < brightness(lower)) {
        strip[me] = lower;
        strip[me + 1] = upper;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (x < width && y < height) dst[y * width + x] = strip[me];
}
