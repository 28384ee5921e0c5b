// Which pixels hang together? Each starts with its own index as
// a label. Where two labels touch, the greater gets the lesser
// as its parent, and then every pixel takes the label of its
// oldest ancestor. Whole patches merge at once, so a few rounds
// label a ribbon that is thousands of pixels long.

#define NONE INT_MAX  // the label of the ground

// A number from 0 to 1 that looks random.
float chance(uint bits) {
  bits = (bits ^ bits >> 16) * 0x9E3779B1u;
  bits = (bits ^ bits >> 15) * 0x85EBCA77u;
  return ((bits ^ bits >> 13) >> 8) / 16777216.0f;
}

// Each square tile bears two quarter circles, around opposite
// corners, and is mirrored at random. `relief` is 1 along the
// middle of a ribbon and 0 at its edge.
kernel void lay(global float* relief, global int* labels, global int* parents, int width,
                int tile,         //@ value=30 min=6 max=120
                float thickness,  //@ value=0.3 min=0.1 max=0.45
                int maze)         //@ value=1 min=1 max=100
{
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float2 p = ((float2)(x % tile, y % tile) + 0.5f) / tile;
  if (chance(x / tile + 4099u * (y / tile) + 1000003u * maze) < 0.5f) p.x = 1.0f - p.x;
  if (p.x + p.y > 1.0f) p = 1.0f - p;
  relief[i] = 1.0f - fabs(sqrt(p.x * p.x + p.y * p.y) - 0.5f) / (0.5f * thickness);
  labels[i] = relief[i] > 0.0f ? i : NONE;
  parents[i] = i;
}

// Many pixels may offer one label a parent at the same moment.
// atomic_min keeps the least, in whatever order they come.
kernel void join(global const int* labels, global int* parents, global int* changes, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  int least = min(min(labels[i - (x > 0)], labels[i + (x < width - 1)]),
                  min(labels[y > 0 ? i - width : i], labels[y < height - 1 ? i + width : i]));
  if (labels[i] == NONE || labels[i] <= least) return;
  atomic_min(&parents[labels[i]], least);
  atomic_inc(changes);
}

// A label that is its own parent has no older ancestor.
kernel void relabel(global int* labels, global const int* parents, int width) {
  int i = get_global_id(1) * width + get_global_id(0), label = labels[i];
  if (label == NONE) return;
  while (parents[label] != label) label = parents[label];
  labels[i] = label;
}

constant float4 dyes[] = {{0.1f, 0.8f, 0.7f, 1},    {0.12f, 0.45f, 0.95f, 1}, {0.5f, 0.25f, 0.9f, 1},
                          {0.95f, 0.22f, 0.45f, 1}, {1.0f, 0.55f, 0.15f, 1},  {1.0f, 0.9f, 0.55f, 1}};

// The label picks a colour, and the relief is lit from above.
kernel void paint(global const float* relief, global const int* labels, global float4* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float3 color = (float3)(0.03f, 0.03f, 0.08f);
  if (labels[i] != NONE) {
    float pick = 5.0f * chance(labels[i]);
    float3 dye = mix(dyes[(int)pick], dyes[(int)pick + 1], pick - floor(pick)).xyz;
    float2 slope = (float2)(relief[i + (x < width - 1)] - relief[i - (x > 0)],
                            relief[y < height - 1 ? i + width : i] - relief[y > 0 ? i - width : i]);
    float rim = 1.0f - relief[i], lit = rim * dot(slope, (float2)(0.6f, 0.8f)) / (length(slope) + 0.001f);
    float gleam = fmax(1.0f - 3.0f * fabs(lit - 0.45f), 0.0f);
    dye = dye * (0.9f + 0.3f * lit - 0.25f * rim * rim) + 0.25f * gleam * gleam;
    color = mix(color, dye, fmin(4.0f * relief[i], 1.0f));
  }
  out[y * width + x] = (float4)(color, 1.0f);
}
