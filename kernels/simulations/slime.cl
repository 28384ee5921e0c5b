// Slime mould: each agent sniffs ahead, turns towards the
// strongest scent, steps forward and leaves scent of its own.
// One pass runs over a list of agents and the next over a grid
// of pixels, and a network grows that nobody planned.

float random(uint bits) {
  bits = (bits ^ bits >> 16) * 0x9E3779B1u;
  return (((bits ^ bits >> 15) * 0x85EBCA77u) >> 8) / 16777216.0f;
}

// An agent is a position (xy) and a heading (zw).
kernel void seed(global float4* agents, int width, int height) {
  int i = get_global_id(0);
  float angle = 2.0f * M_PI_F * random(3 * i);
  agents[i] = (float4)(width * random(3 * i + 1), height * random(3 * i + 2), cos(angle), sin(angle));
}

float2 wrapped(float2 p, float2 size) { return p - size * floor(p / size); }
float2 turned(float2 v, float sine) { return v * sqrt(1.0f - sine * sine) + (float2)(-v.y, v.x) * sine; }
int pixel_at(float2 p, float2 size) {
  int2 pixel = clamp(convert_int2(wrapped(p, size)), (int2)(0), convert_int2(size) - 1);
  return pixel.y * (int)size.x + pixel.x;
}

kernel void crawl(global float4* agents, global const float* scent, global uint* visits, int width, int height,
                  int frame,
                  float reach,   //@ value=12 min=2 max=40
                  float spread,  //@ value=0.45 min=0.05 max=1
                  float turn)    //@ value=0.35 min=0.05 max=1
{
  int i = get_global_id(0);
  float2 size = (float2)(width, height), place = agents[i].xy, heading = agents[i].zw;
  float ahead = scent[pixel_at(place + reach * heading, size)];
  float left = scent[pixel_at(place + reach * turned(heading, -spread), size)];
  float right = scent[pixel_at(place + reach * turned(heading, spread), size)];

  float steer = ahead >= fmax(left, right) ? 0.0f : right > left ? turn : -turn;
  heading = turned(heading, steer * random(i + frame * 0x632BE5ABu));
  place = wrapped(place + 1.5f * heading, size);
  agents[i] = (float4)(place, heading / sqrt(dot(heading, heading)));
  atomic_inc(&visits[pixel_at(place, size)]);
}

kernel void diffuse(global const float* src, global const uint* visits, global float* dst, int width, int height,
                    float decay)  //@ value=0.12 min=0.01 max=0.5
{
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float around = src[i - (x > 0)] + src[i + (x < width - 1)] + src[y > 0 ? i - width : i] +
                 src[y < height - 1 ? i + width : i];
  // Crowds count for less than their number, or one thick vein
  // would swallow the rest.
  dst[i] = (1.0f - decay) * mix(src[i], 0.25f * around, 0.3f) + (visits[i] > 0);
}

kernel void paint(global const float* scent, global float4* out, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  float level = 0.14f * scent[i];
  out[i] = (float4)(level * level, 0.04f + 0.9f * level, 0.08f + level * (0.9f - 0.55f * level), 1.0f);
}
