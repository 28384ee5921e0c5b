// Which few colours stand best for a photograph's thousands?
// Every sample joins the nearest centre, and every centre moves
// to the mean of those that joined it, over and over. The chart
// shows the samples from dark to light and from gray to vivid,
// and the bar below it each centre's share of them.

constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// The photograph, cropped to fill `size`, from 0 to 255. Mesa 25
// can measure an image only in a kernel, so that gives `sides`.
float3 look(read_only image2d_t photo, int2 sides, int x, int y, float2 size) {
  float2 whole = convert_float2(sides), scale = whole / size;
  float2 at = 0.5f * whole + ((float2)(x, y) + 0.5f - 0.5f * size) * fmin(scale.x, scale.y);
  return 255.0f * read_imagef(photo, smooth, at).xyz;
}

int nearest(float3 color, global const float4* centres, int k) {
  int best = 0;
  float least = INFINITY;
  for (int c = 0; c < k; c++) {
    float3 to = centres[c].xyz - color;
    float away = to.x * to.x + to.y * to.y + to.z * to.z;
    if (away < least) best = c, least = away;
  }
  return best;
}

// Samples are whole numbers, so their sums are exact, and the
// centres come to a dead stop. The fourth lane counts them.
kernel void sample(read_only image2d_t photo, global int4* samples, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float3 color = look(photo, get_image_dim(photo), x, y, (float2)(width, height));
  samples[y * width + x] = (int4)(convert_int3_rte(color), 1);
}

kernel void assign(global const int4* samples, global const float4* centres, int k, global int* owners, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  owners[i] = nearest(convert_float3(samples[i].xyz), centres, k);
}

// A work-item adds up one centre's samples in one row.
kernel void add_rows(global const int4* samples, global const int* owners, int samples_width, global int4* sums) {
  int c = get_global_id(0), y = get_global_id(1);
  int4 sum = 0;
  for (int i = y * samples_width; i < (y + 1) * samples_width; i++) sum += samples[i] * (owners[i] == c);
  sums[c * get_global_size(1) + y] = sum;
}

// A centre that no sample joined stays where it is. The fourth
// lane is the number that did.
kernel void move(global const int4* sums, int rows, global float4* centres, global int* moved) {
  int c = get_global_id(0);
  int4 sum = 0;
  for (int y = 0; y < rows; y++) sum += sums[c * rows + y];
  float3 mean = sum.w > 0 ? convert_float3(sum.xyz) / sum.w : centres[c].xyz;
  if (any(mean != centres[c].xyz)) atomic_inc(moved);
  centres[c] = (float4)(mean, sum.w);
}

// Where a colour lies in the chart, in pixels.
float2 charted(float3 color, int width, int height) {
  float light = (color.x + color.y + color.z) / 765.0f;
  float vivid = (fmax(fmax(color.x, color.y), color.z) - fmin(fmin(color.x, color.y), color.z)) / 255.0f;
  return (float2)((0.7f + 0.34f * vivid) * width, (0.83f - 0.79f * light) * height);
}

// A dot is two pixels wide. Where several fall together, the
// last centre's wins.
kernel void scatter(global const int4* samples, global const int* owners, int samples_width, global int* dots,
                    int width, int height) {
  int i = get_global_id(1) * samples_width + get_global_id(0);
  int2 at = convert_int2(charted(convert_float3(samples[i].xyz), width, height));
  if (at.x < width && at.y < height) atomic_max(&dots[(at.y & ~1) * width + (at.x & ~1)], owners[i] + 1);
}

kernel void paint(read_only image2d_t photo, global const float4* centres, int k, global const int* dots,
                  global float4* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float3 color = (float3)(22.0f, 48.0f, 66.0f);
  if (3 * x < 2 * width) {
    color = centres[nearest(look(photo, get_image_dim(photo), x, y, (float2)(width / 1.5f, height)), centres, k)].xyz;
  } else if (y > 0.88f * height) {
    float all = 0.0f;
    for (int c = 0; c < k; c++) all += centres[c].w;
    float left = (3.0f * x / width - 2.0f) * all;
    for (int c = 0; c < k && left >= 0.0f; left -= centres[c++].w) color = centres[c].xyz;
  } else {
    int owner = dots[(y & ~1) * width + (x & ~1)] - 1;
    if (owner >= 0) color = centres[owner].xyz;
    for (int c = 0; c < k; c++) {
      float beyond = distance((float2)(x, y), charted(centres[c].xyz, width, height)) - 0.016f * height;
      color = mix(color, (float3)(255.0f), clamp(2.0f - beyond, 0.0f, 1.0f));
      color = mix(color, centres[c].xyz, clamp(-beyond, 0.0f, 1.0f));
    }
  }
  out[y * width + x] = (float4)(color / 255.0f, 1.0f);
}
