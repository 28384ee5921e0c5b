// Fades between two colours, along a line or from the centre.

// `angle` is in degrees, clockwise: at 0 the fade runs to the
// right, and at 90 it runs down.
kernel void gradient(write_only image2d_t dst,
                     float3 start,  //@ value=0.1,0.12,0.4 control=color
                     float3 end,    //@ value=1,0.6,0.3 control=color
                     float angle,   //@ value=90 min=-180 max=180
                     int shape)     //@ value=0 choices=linear,radial
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(dst));
  float2 to = convert_float2(pixel) + 0.5f - 0.5f * size;
  float2 way = (float2)(cos(radians(angle)), sin(radians(angle)));

  // Both shapes end at the farthest corner, at any angle.
  float along = 0.5f + dot(to, way) / dot(size, fabs(way));
  float outward = 2.0f * length(to) / length(size);
  write_imagef(dst, pixel, (float4)(mix(start, end, shape == 0 ? along : outward), 1.0f));
}
