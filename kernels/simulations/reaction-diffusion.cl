// The Gray-Scott model: food (x) seeps in, a catalyst (y) turns
// it into more catalyst, and both spread. One step changes
// little, so the pass is repeated many times a frame, without
// the data ever leaving the device. Drag to add catalyst.
// `feed` and `kill` of 0.03 and 0.062 give spots that divide;
// 0.014 and 0.045 give waves.

kernel void seed(global float2* dst, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  uint bits = (x / 6 + 3) * 0x9E3779B1u ^ (y / 6 + 5) * 0x85EBCA77u;
  dst[y * width + x] = (bits ^ bits >> 15) * 0xC2B2AE3Du < 0x03000000u ? (float2)(0.5f, 0.5f) : (float2)(1.0f, 0.0f);
}

kernel void react(global const float2* src, global float2* dst, int width, int height, float2 mouse, int mouse_buttons,
                  float feed,  //@ value=0.046 min=0.005 max=0.09
                  float kill)  //@ value=0.0615 min=0.04 max=0.07
{
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float2 here = src[i];
  float2 around = src[i - (x > 0)] + src[i + (x < width - 1)] + src[y > 0 ? i - width : i] +
                  src[y < height - 1 ? i + width : i];
  float eaten = here.x * here.y * here.y;
  here += (float2)(0.2f, 0.1f) * (around - 4.0f * here) +
          (float2)(feed * (1.0f - here.x) - eaten, eaten - (feed + kill) * here.y);
  if ((mouse_buttons & 1) && distance((float2)(x, y), mouse) < 5.0f) here = 0.4f;
  dst[i] = here;
}

// The catalyst as a height, lit from the top left.
kernel void paint(global const float2* src, global float4* out, int width, int height,
                  float3 water,  //@ value=0.02,0.13,0.22 control=color
                  float3 coral)  //@ value=1,0.45,0.36 control=color
{
  int x = get_global_id(0), y = get_global_id(1);
  float level = src[y * width + x].y, slope = level - src[max(y - 1, 0) * width + max(x - 1, 0)].y;
  float3 color = mix(water, coral, smoothstep(0.12f, 0.3f, level)) * (1.0f + 3.0f * slope);
  out[y * width + x] = (float4)(color + 25.0f * level * fmax(slope, 0.0f) * level, 1.0f);
}
