// Softens a picture with a Gaussian blur.

// Places run from 0 to 1, whatever the size of the picture.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// `radius` is in pixels of the result, and spans three sigmas.
// A node is one pass, so it reads a whole square of taps. The
// gallery's Gaussian blur shows the faster way, with two.
kernel void blur(read_only image2d_t src,
                 write_only image2d_t dst,  //@ size=src.width,src.height
                 float radius)  //@ value=3 min=0 max=32
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(dst)), centre = convert_float2(pixel) + 0.5f;
  float sigma = fmax(radius / 3.0f, 0.2f), falloff = -0.5f / (sigma * sigma);
  int reach = (int)ceil(radius);

  // A read between two pixels mixes them. Put in the right
  // place, one read serves two columns and two rows at once.
  float4 sum = 0.0f;
  float total = 0.0f;
  for (int y = -reach; y <= reach; y += 2) {
    for (int x = -reach; x <= reach; x += 2) {
      float2 first = (float2)(x, y), second = first + 1.0f;
      float2 near = exp(falloff * first * first);
      float2 far = exp(falloff * second * second) * (float2)(x < reach, y < reach);
      float2 pair = near + far;
      float weight = pair.x * pair.y;
      sum += weight * read_imagef(src, smooth, (centre + first + far / pair) / size);
      total += weight;
    }
  }
  write_imagef(dst, pixel, sum / total);
}
