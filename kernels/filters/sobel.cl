// An edge is a steep slope in brightness. Sobel's two 3x3
// stencils measure that slope across and down:
//   -1 0 1     -1 -2 -1
//   -2 0 2      0  0  0
//   -1 0 1      1  2  1

// The sampler repeats the outermost pixels, so the border needs
// no code of its own.
constant sampler_t kEdge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sobel(read_only image2d_t src,  //@ file=kiln:coffee
                  write_only image2d_t dst,
                  float gain,  //@ value=1.2 min=0.2 max=8 control=log
                  int style)   //@ choices=neon,magnitude,pencil
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 slope = 0.0f;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      float brightness = dot(read_imagef(src, kEdge, pixel + (int2)(dx, dy)).xyz, (float3)(0.299f, 0.587f, 0.114f));
      slope += brightness * (float2)(dx * (2 - dy * dy), dy * (2 - dx * dx));
    }
  }
  slope *= gain;

  float3 color = length(slope);
  // Red, green and blue each favour one of three directions, a
  // third of a turn apart.
  float3 hue = slope.x * (float3)(0.5f, -0.25f, -0.25f) + slope.y * (float3)(0.0f, 0.43f, -0.43f);
  if (style == 0) color = 0.65f * color + hue;
  if (style == 2) color = 1.0f - color;
  write_imagef(dst, pixel, (float4)(color, 1.0f));
}
