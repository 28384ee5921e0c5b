// Cuts a share of the picture off each of its sides.

constant sampler_t exact =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void crop(
    read_only image2d_t src,
    //@ size="round(src.width * (1 - left - right)), round(src.height * (1 - top - bottom))"
    write_only image2d_t dst,
    float left,    //@ value=0.1 min=0 max=1
    float top,     //@ value=0.1 min=0 max=1
    float right,   //@ value=0.1 min=0 max=1
    float bottom)  //@ value=0.1 min=0 max=1
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 whole = convert_float2(get_image_dim(src));

  // Cutting between pixels keeps them sharp. The part that is
  // left is stretched only if `dst` is given another size.
  float2 corner = round(whole * (float2)(left, top));
  float2 kept = fmax(round(whole * (1.0f - (float2)(left + right, top + bottom))), 1.0f);
  float2 place = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(dst));
  write_imagef(dst, pixel, read_imagef(src, exact, corner + place * kept));
}
