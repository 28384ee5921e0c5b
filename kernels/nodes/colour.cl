// Changes the hue, saturation, brightness and tint.

// Places run from 0 to 1, whatever the size of the picture.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void colour(read_only image2d_t src,
                   write_only image2d_t dst,  //@ size=src.width,src.height
                   float hue,         //@ value=0 min=-180 max=180
                   float saturation,  //@ value=1 min=0 max=3
                   float brightness,  //@ value=1 min=0 max=3
                   float3 tint)       //@ value=1,1,1 control=color
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 place = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(dst));
  float4 color = read_imagef(src, smooth, place);

  // Hue is an angle about the line of grays, from black to
  // white: 120 degrees take red to green, and green to blue.
  float3 axis = (float3)(rsqrt(3.0f)), gray = axis * dot(axis, color.xyz);
  float3 off = color.xyz - gray;
  float3 turned = gray + cos(radians(hue)) * off + sin(radians(hue)) * cross(axis, off);

  float luma = dot(turned, (float3)(0.299f, 0.587f, 0.114f));
  float3 vivid = fmax(luma + saturation * (turned - luma), 0.0f);
  write_imagef(dst, pixel, (float4)(brightness * tint * vivid, color.w));
}
