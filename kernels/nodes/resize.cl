// Makes a picture larger or smaller.

// Places run from 0 to 1, whatever the size of the picture.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// The kernel never reads `scale`. Kiln does, to size `dst`.
kernel void resize(read_only image2d_t src,
                   write_only image2d_t dst,  //@ size="src.width * scale, src.height * scale"
                   float scale)               //@ value=0.5 min=0.05 max=4 control=log
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(dst));

  // A smaller picture's pixel covers several of the old ones.
  // Reading only one of them would make fine detail shimmer.
  int2 taps = (get_image_dim(src) - 1) / get_image_dim(dst) + 1;
  float4 sum = 0.0f;
  for (int y = 0; y < taps.y; y++) {
    for (int x = 0; x < taps.x; x++) {
      float2 within = ((float2)(x, y) + 0.5f) / convert_float2(taps);
      sum += read_imagef(src, smooth, (convert_float2(pixel) + within) / size);
    }
  }
  write_imagef(dst, pixel, sum / (float)(taps.x * taps.y));
}
