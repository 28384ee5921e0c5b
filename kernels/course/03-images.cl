// An image is memory that knows its own size and format. You
// read it through a sampler, which blends neighbouring pixels
// and decides what lies beyond the edge, so no coordinate is
// ever out of bounds.

kernel void kaleidoscope(read_only image2d_t src,  //@ file=kiln:coffee
                         write_only image2d_t dst,
                         sampler_t sampler,  //@ filter=linear address=mirror normalized=true
                         float time,
                         int mirrors,  //@ value=8 min=2 max=16
                         float zoom)   //@ value=0.7 min=0.2 max=10 control=log
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(dst));
  float2 p = (convert_float2(pixel) + 0.5f - 0.5f * size) / size.y;

  // Fold the angle around the centre into one narrow wedge, and
  // turn the wedge slowly over the photograph.
  float wedge = 2.0f * M_PI_F / mirrors;
  float turns = atan2(p.y, p.x) / wedge;
  float angle = fabs(turns - floor(turns) - 0.5f) * wedge + 0.15f * time + 0.6f;
  float2 from = 0.5f + length(p) / zoom * (float2)(cos(angle), sin(angle));

  // Normalised coordinates run from 0 to 1, whatever the
  // image's size.
  write_imagef(dst, pixel, read_imagef(src, sampler, from));
}
