// Equalisation gives each pixel the brightness of its rank: one
// that outshines 30% of the picture becomes 0.3. Three passes:
// count the levels, turn the counts into a running sum, and
// look each pixel up in that.

int level_of(uchar4 pixel) { return (299 * pixel.x + 587 * pixel.y + 114 * pixel.z + 500) / 1000; }

kernel void tally(global const uchar4* src,  //@ file=kiln:chelsea
                  global uint* bins,         //@ count=256
                  int width) {
  atomic_inc(&bins[level_of(src[get_global_id(1) * width + get_global_id(0)])]);
}

// A running sum, or scan, by one group: in each round a member
// adds the value 1, 2, 4... places before its own.
kernel void accumulate(global const uint* bins,
                       global float* curve)  //@ count=256
{
  local uint sums[256];
  int me = get_local_id(0);
  sums[me] = bins[me];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = 1; gap < 256; gap *= 2) {
    uint earlier = me >= gap ? sums[me - gap] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // all have read before any writes
    sums[me] += earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  curve[me] = (float)sums[me] / sums[255];
}

kernel void remap(global const uchar4* src, global const float* curve, global float4* dst, int width,
                  float amount)  //@ value=1 min=0 max=1
{
  int i = get_global_id(1) * width + get_global_id(0);
  int level = level_of(src[i]);

  // Moving all three channels by the same step changes the
  // brightness and keeps the hue.
  float4 color = convert_float4(src[i]) / 255.0f;
  color.xyz += amount * (curve[level] - level / 255.0f);
  dst[i] = clamp(color, 0.0f, 1.0f);
}
