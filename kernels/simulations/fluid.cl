// A fluid in five kernels. The flow carries itself along and is
// pushed. That piles it up in places, so a pressure is found
// which undoes the piling. The flow, on a coarse grid, then
// carries a dye on a finer one. Drag to stir.

int cell(int x, int y, int width, int height) { return clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1); }

// The value at a point between cells. It is a macro because the
// flow and the dye have different types.
#define BETWEEN(field, p, w, h) \
  mix(mix(field[cell(p.x, p.y, w, h)], field[cell(p.x + 1, p.y, w, h)], p.x - floor(p.x)), \
      mix(field[cell(p.x, p.y + 1, w, h)], field[cell(p.x + 1, p.y + 1, w, h)], p.x - floor(p.x)), p.y - floor(p.y))

// 1 at the centre of a brush, and 0 beyond its radius.
float brush(float2 offset, float radius) { return fmax(1.0f - dot(offset, offset) / (radius * radius), 0.0f); }

// Two nozzles face each other. `place` is measured from the
// middle, in heights of the picture.
float nozzle(float2 place, float side) { return brush(place - (float2)(0.7f, 0.03f) * side, 0.06f); }

kernel void carry(global const float2* src, global float2* dst, int width, int height, float time, float2 mouse,
                  float2 mouse_delta, int mouse_buttons,
                  float jets)  //@ value=3.5 min=0 max=8
{
  int x = get_global_id(0), y = get_global_id(1);
  // Looking back to where the fluid came from is stable at any
  // speed.
  float2 here = (float2)(x, y), from = fmax(here - src[y * width + x], 0.0f);
  float2 flow = 0.999f * BETWEEN(src, from, width, height);

  float2 place = (here - 0.5f * (float2)(width, height)) / height;
  float aim = fabs(fmod(0.9f * time, 2.0f) - 1.0f) - 0.5f;
  flow = mix(flow, jets * (float2)(1.0f, aim), nozzle(place, -1.0f));
  flow = mix(flow, jets * (float2)(-1.0f, -0.8f * aim), nozzle(place, 1.0f));
  if (mouse_buttons & 1) flow += mouse_delta * brush(here - mouse, 0.07f * height);

  // Nothing flows through the right and bottom walls. `pile`
  // sees to the other two.
  dst[y * width + x] = flow * (float2)(x < width - 1, y < height - 1);
}

// How much more flows into a cell than out of it. A cell holds
// the flow through its right and bottom sides.
kernel void pile(global const float2* flow, global float* excess, int width) {
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  excess[i] = (x > 0 ? flow[i - 1].x : 0.0f) + (y > 0 ? flow[i - width].y : 0.0f) - flow[i].x - flow[i].y;
}

// One round of Jacobi's method. The last frame's pressure is a
// good first guess.
kernel void relax(global const float* src, global const float* excess, global float* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float around = src[i - (x > 0)] + src[i + (x < width - 1)] + src[y > 0 ? i - width : i] +
                 src[y < height - 1 ? i + width : i];
  dst[i] = mix(src[i], 0.25f * (around + excess[i]), 0.95f);
}

kernel void project(global float2* flow, global const float* pressure, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  flow[i] -= (float2)(pressure[i + (x < width - 1)], pressure[y < height - 1 ? i + width : i]) - pressure[i];
}

kernel void tint(global const float4* src, global float4* dst, int width, int height, global const float2* flow,
                 int flow_width, int flow_height, float2 mouse, int mouse_buttons,
                 float3 left,   //@ value=1.6,0.5,0.12 control=color
                 float3 right,  //@ value=0.1,0.75,1.5 control=color
                 float fade)    //@ value=0.003 min=0 max=0.03
{
  int x = get_global_id(0), y = get_global_id(1);
  float scale = (float)width / flow_width;
  float2 here = (float2)(x, y), coarse = fmax(here / scale - 0.5f, 0.0f);
  float2 from = fmax(here - scale * BETWEEN(flow, coarse, flow_width, flow_height), 0.0f);
  float3 dye = mix(BETWEEN(src, from, width, height).xyz, (float3)(0.01f, 0.01f, 0.04f), fade);

  float2 place = (here - 0.5f * (float2)(width, height)) / height;
  dye = mix(mix(dye, left, nozzle(place, -1.0f)), right, nozzle(place, 1.0f));
  if (mouse_buttons & 1) dye = mix(dye, (float3)(1.0f, 0.95f, 0.8f), brush(here - mouse, 0.03f * height));
  dst[y * width + x] = (float4)(dye, 1.0f);
}
