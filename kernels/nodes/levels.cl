// Sets the black point, the white point and the midtones.

// Places run from 0 to 1, whatever the size of the picture.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void levels(read_only image2d_t src,
                   write_only image2d_t dst,  //@ size=src.width,src.height
                   float black,  //@ value=0 min=0 max=1
                   float white,  //@ value=1 min=0 max=1
                   float gamma)  //@ value=1 min=0.2 max=5 control=log
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 place = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(dst));
  float4 color = read_imagef(src, smooth, place);

  // The two points may meet, which must not divide by zero. If
  // they cross, the picture becomes its negative.
  float span = white == black ? 1e-6f : white - black;
  float3 level = clamp((color.xyz - black) / span, 0.0f, 1.0f);
  write_imagef(dst, pixel, (float4)(pow(level, (float3)(1.0f / gamma)), color.w));
}
