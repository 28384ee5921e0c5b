// The wave equation: water is pulled towards the mean level of
// its neighbours, and overshoots. Each cell holds its level (x)
// and its speed (y). The slope of the surface then bends the
// view of a photograph. Drag to make waves.

kernel void swell(global const float2* src, global float2* dst, int width, int height,
                  float damping)  //@ value=0.004 min=0 max=0.05
{
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float around = src[i - (x > 0)].x + src[i + (x < width - 1)].x + src[y > 0 ? i - width : i].x +
                 src[y < height - 1 ? i + width : i].x;
  float speed = (src[i].y + 0.25f * (around - 4.0f * src[i].x)) * (1.0f - damping);
  dst[i] = (float2)(src[i].x + speed, speed);
}

// A drop is a few rings that push up as much water as they push
// down.
kernel void drip(global float2* water, int width, int height, int frame, float2 mouse, int mouse_buttons,
                 int rain)  //@ value=5 min=0 max=30
{
  int x = get_global_id(0), y = get_global_id(1);
  bool touched = mouse_buttons & 1;
  if (!touched && frame * rain % 60 >= rain) return;
  uint bits = (frame + 7) * 0x9E3779B1u;
  bits = (bits ^ bits >> 15) * 0x85EBCA77u;
  float2 drop = touched ? mouse : (float2)((bits >> 16) % width, (bits & 0xFFFF) % height);
  float2 to = ((float2)(x, y) - drop) / 6.0f;
  float away = dot(to, to);
  if (away < 16.0f) water[y * width + x].x += (touched ? 3.0f : 14.0f) * (away - 1.0f) * exp(-away);
}

kernel void refract(global const float2* water, global const float4* photo,  //@ file=kiln:coffee
                    global float4* out, int width, int height,
                    float depth)  //@ value=60 min=0 max=200
{
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float across = water[i + (x < width - 1)].x - water[i].x;
  float down = water[y < height - 1 ? i + width : i].x - water[i].x;
  int u = clamp((int)(x + depth * across + 0.5f), 0, width - 1);
  int v = clamp((int)(y + depth * down + 0.5f), 0, height - 1);
  out[i] = (float4)(photo[v * width + u].xyz + 0.9f * (across + down), 1.0f);
}
