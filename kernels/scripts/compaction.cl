// Few pixels lie on an edge, and each of those has much to do.
// With a work-item for every pixel, most would stand idle. So
// the chosen are marked with a 1, and a prefix sum adds up the
// marks so far. That gives each its place in a short list,
// which keeps their order and has no gaps.

constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

float brightness(read_only image2d_t photo, float2 at) {
  return dot(read_imagef(photo, smooth, at).xyz, (float3)(0.299f, 0.587f, 0.114f));
}

// Fills the picture with the photograph, and measures the slope
// of its brightness.
kernel void survey(read_only image2d_t photo, global float4* colors, global float2* slopes, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 whole = convert_float2(get_image_dim(photo)), size = (float2)(width, height);
  float2 at = 0.5f * whole + ((float2)(x, y) + 0.5f - 0.5f * size) * fmin(whole.x / size.x, whole.y / size.y);
  float2 right = (float2)(2.0f, 0.0f), down = right.yx;
  colors[y * width + x] = read_imagef(photo, smooth, at);
  slopes[y * width + x] = (float2)(brightness(photo, at + right) - brightness(photo, at - right),
                                   brightness(photo, at + down) - brightness(photo, at - down));
}

// The steeper the slope, the better a pixel's chance.
kernel void choose(global const float2* slopes, global int* marks, int width,
                   float density)  //@ value=0.9 min=0 max=3
{
  int i = get_global_id(1) * width + get_global_id(0);
  uint bits = (i + 1) * 0x9E3779B1u;
  bits = (bits ^ bits >> 15) * 0x85EBCA77u;
  marks[i] = density * length(slopes[i]) > (bits >> 8) / 16777216.0f;
}

// One round of Hillis and Steele's prefix sum. Each element
// holds the sum of the `reach` marks that end at it, and adds
// that of as many before those.
kernel void scan(global const int* src, global int* dst, int reach) {
  int i = get_global_id(0);
  dst[i] = src[i] + (i >= reach ? src[i - reach] : 0);
}

// A chosen pixel's sum includes its own mark.
kernel void pack(global const int* marks, global const int* sums, global int* list) {
  int i = get_global_id(0);
  if (marks[i]) list[sums[i] - 1] = i;
}

// A thread runs both ways from its pixel, along the edge, and
// fades as it goes. Threads cross, so they add atomically.
kernel void spin(global const int* list, int count, global const float4* colors, global const float2* slopes,
                 global int* light, int width, int height,
                 int span)  //@ value=30 min=1 max=120
{
  if (get_global_id(0) >= count) return;
  int home = list[get_global_id(0)];
  float3 color = colors[home].xyz;
  for (int way = -1; way <= 1; way += 2) {
    float2 at = (float2)(home % width, home / width) + 0.5f;
    float2 heading = way * normalize((float2)(-slopes[home].y, slopes[home].x));
    for (int left = span; left > 0 && at.x >= 0.0f && at.y >= 0.0f && at.x < width && at.y < height; left--) {
      int i = (int)at.y * width + (int)at.x;
      int3 glow = convert_int3(color * color * 1000.0f * left / span);
      atomic_add(&light[3 * i], glow.x);
      atomic_add(&light[3 * i + 1], glow.y);
      atomic_add(&light[3 * i + 2], glow.z);
      float2 along = (float2)(-slopes[i].y, slopes[i].x);
      heading = normalize(heading + 2.0f * sign(dot(along, heading)) * along);
      at += heading;
    }
  }
}

// However much light falls on a pixel, it only nears white.
kernel void develop(global const int* light, global float4* out, int width,
                    float exposure)  //@ value=1.7 min=0.1 max=10 control=log
{
  int i = get_global_id(1) * width + get_global_id(0);
  float3 sum = 0.001f * exposure * convert_float3(vload3(i, light));
  out[i] = (float4)(mix((float3)(0.02f, 0.02f, 0.06f), (float3)(1.0f), sum / (1.0f + sum)), 1.0f);
}
