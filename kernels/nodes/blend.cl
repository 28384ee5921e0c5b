// Lays one picture over another, in one of five ways.

// Places run from 0 to 1, whatever the size of the picture.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void blend(read_only image2d_t src, read_only image2d_t other,
                  write_only image2d_t dst,  //@ size=src.width,src.height
                  int mode,      //@ value=0 choices=mix,add,multiply,screen,difference
                  float amount)  //@ value=0.5 min=0 max=1
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 place = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(dst));
  float4 under = read_imagef(src, smooth, place), over = read_imagef(other, smooth, place);

  float3 a = under.xyz, b = over.xyz, both = b;
  if (mode == 1) both = a + b;
  if (mode == 2) both = a * b;
  if (mode == 3) both = 1.0f - (1.0f - a) * (1.0f - b);
  if (mode == 4) both = fabs(a - b);

  // Where the upper picture is clear, the lower one stays.
  // Where the lower one is clear, there is nothing to blend.
  float cover = amount * over.w, alpha = mix(under.w, 1.0f, cover);
  both = mix(b, both, under.w);
  write_imagef(dst, pixel, (float4)(mix(a, both, alpha > 0.0f ? cover / alpha : 0.0f), alpha));
}
