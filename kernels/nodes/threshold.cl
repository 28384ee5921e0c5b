// Turns bright parts white and dark parts black.

// Places run from 0 to 1, whatever the size of the picture.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void threshold(read_only image2d_t src,
                      write_only image2d_t dst,  //@ size=src.width,src.height
                      float level,     //@ value=0.5 min=0 max=1
                      float softness)  //@ value=0.05 min=0 max=1
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 place = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(dst));
  float4 color = read_imagef(src, smooth, place);

  // The eye finds green far brighter than blue.
  float luma = dot(color.xyz, (float3)(0.299f, 0.587f, 0.114f));

  // smoothstep is undefined unless its two edges differ.
  float reach = fmax(0.5f * softness, 1e-6f);
  float white = smoothstep(-reach, reach, luma - level);
  write_imagef(dst, pixel, (float4)(white, white, white, color.w));
}
