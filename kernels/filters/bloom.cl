// Bright things glow, because a lens scatters some of their
// light. A glow has no fine detail, so it is made at a quarter
// of the size, from a sixteenth of the pixels, and the sampler
// enlarges it again for nothing.

constant sampler_t kNearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t kLinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// The mean, over 4x4 pixels, of whatever exceeds the threshold.
kernel void highlights(read_only image2d_t src,  //@ file=kiln:coffee
                       write_only image2d_t dst,
                       float threshold)  //@ value=0.6 min=0 max=1
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0.0f;
  for (int i = 0; i < 16; i++) {
    sum += fmax(read_imagef(src, kNearest, 4 * pixel + (int2)(i % 4, i / 4)) - threshold, 0.0f);
  }
  write_imagef(dst, pixel, (float4)(sum.xyz / 16.0f, 1.0f));
}

// A 3x3 tent whose taps lie farther apart at each repetition. A
// few small blurs add up to a wide and smooth one.
kernel void spread(read_only image2d_t src, write_only image2d_t dst,
                   int pass)  //@ role=iteration
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0.0f;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      sum += (2.0f - dx * dx) * (2.0f - dy * dy) * read_imagef(src, kNearest, pixel + (pass + 1) * (int2)(dx, dy));
    }
  }
  write_imagef(dst, pixel, sum / 16.0f);
}

kernel void combine(read_only image2d_t src, read_only image2d_t glow, write_only image2d_t dst,
                    float strength,  //@ value=5 min=0 max=16
                    float3 tint)     //@ value=1,0.85,0.7 control=color
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float4 color = read_imagef(src, kNearest, pixel);
  float3 light = strength * tint * read_imagef(glow, kLinear, (convert_float2(pixel) + 0.5f) / 4.0f).xyz;

  // The light takes a share of what is left up to white, so
  // nothing burns out.
  color.xyz += (1.0f - color.xyz) * light / (1.0f + light);
  write_imagef(dst, pixel, color);
}
