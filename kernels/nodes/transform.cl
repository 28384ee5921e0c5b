// Moves, turns and zooms a picture about its centre.

// Places run from 0 to 1, whatever the size of the picture.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// `move` is a share of the picture, to the right and down.
// `turn` is in degrees, clockwise.
kernel void transform(read_only image2d_t src,
                      write_only image2d_t dst,  //@ size=src.width,src.height
                      float2 move,  //@ value=0,0 min=-1 max=1 control=slider
                      float turn,   //@ value=0 min=-180 max=180
                      float zoom)   //@ value=1 min=0.1 max=10 control=log
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 place = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(dst));
  float2 size = convert_float2(get_image_dim(dst));

  // Each pixel asks where it came from, so the steps are undone
  // from last to first. Turning in pixels keeps circles round.
  float2 to = (place - 0.5f - move) * size / zoom;
  float c = cos(radians(turn)), s = sin(radians(turn));
  float2 from = (float2)(c * to.x + s * to.y, c * to.y - s * to.x) / size + 0.5f;

  // Beyond its edge the picture is clear. A fade that is one
  // pixel wide hides the steps of a slanted edge.
  float2 inside = clamp(fmin(from, 1.0f - from) * size * zoom + 0.5f, 0.0f, 1.0f);
  float cover = inside.x * inside.y;
  float4 color = cover > 0.001f ? read_imagef(src, smooth, from) : (float4)(0.0f);
  write_imagef(dst, pixel, (float4)(color.xyz, cover * color.w));
}
