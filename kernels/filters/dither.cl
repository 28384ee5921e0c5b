// Dithering rounds each pixel up or down at a different
// threshold, so that an area keeps its mean colour. Error
// diffusion would make each pixel wait for the one before. A
// fixed pattern lets them all run at once.

// Bayer's 8x8 pattern: the bits of x ^ y and of y, interleaved
// and reversed, put close thresholds far apart.
float bayer(int x, int y) {
  int rank = 0;
  for (int bit = 0; bit < 3; bit++) rank = rank * 4 + ((x ^ y) >> bit & 1) * 2 + (y >> bit & 1);
  return (rank + 0.5f) / 64.0f;
}

kernel void dither(global const float4* src,  //@ file=kiln:coffee
                   global float4* dst, int width,
                   int levels,   //@ value=3 min=2 max=8
                   int grain,    //@ value=2 min=1 max=8
                   int pattern)  //@ choices=bayer,lines,none
{
  int x = get_global_id(0), y = get_global_id(1);
  int u = x / grain, v = y / grain;
  float threshold = pattern == 0 ? bayer(u, v) : pattern == 1 ? ((u + v) % 4 + 0.5f) / 4.0f : 0.5f;

  float4 color = src[v * grain * width + u * grain];
  color.xyz = floor(color.xyz * (levels - 1.0f) + threshold) / (levels - 1.0f);
  dst[y * width + x] = color;
}
