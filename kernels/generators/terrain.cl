// A fractal landscape: each layer of noise is twice as fine as
// the last, and half as tall. One pass finds the heights, and a
// second compares them to find slopes and shadows. Kiln shows
// the grid of places as a surface. Drag to look around it.

float random(int2 corner, int seed) {
  uint bits = corner.x * 0x9E3779B1u ^ corner.y * 0x85EBCA77u ^ seed * 0xC2B2AE3Du;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
  return (((bits ^ bits >> 13) * 0x297A2D39u) >> 8) / 16777216.0f;
}

// Glides between random numbers at the corners of a grid.
float noise(float2 at, int seed) {
  int2 corner = convert_int2(floor(at));
  float2 t = smoothstep(0.0f, 1.0f, at - floor(at));
  float near = mix(random(corner, seed), random(corner + (int2)(1, 0), seed), t.x);
  float far = mix(random(corner + (int2)(0, 1), seed), random(corner + 1, seed), t.x);
  return mix(near, far, t.y);
}

// From -1 to 1. The two outer rings of the grid lie on the one
// inside them, and become the sides of the block.
float2 spot(int x, int y, int width, int height) {
  float2 share = (float2)(x - 2, y - 2) / (float2)(width - 5, height - 5);
  return 2.0f * clamp(share, 0.0f, 1.0f) - 1.0f;
}

kernel void lift(global float* heights, int width, int height, float time,
                 float speed,      //@ value=1 min=0 max=5
                 float roughness,  //@ value=0.5 min=0.2 max=0.7
                 int seed)         //@ value=3 min=0 max=99
{
  int x = get_global_id(0), y = get_global_id(1);
  float2 drift = (45.0f + speed * time) * (float2)(0.02f, -0.06f);
  float2 at = 1.6f * spot(x, y, width, height) + drift;
  float land = 0.15f + 0.85f * noise(at, seed), ridges = 0.0f, weight = 1.0f - roughness;
  for (int layer = 1; layer <= 5; layer++) {
    // Turning each layer hides the grid. Folding the noise at
    // its middle makes a sharp crest.
    at = (float2)(1.6f * at.x - 1.2f * at.y, 1.2f * at.x + 1.6f * at.y);
    float crest = 1.0f - fabs(2.0f * noise(0.6f * at, seed + 100 * layer) - 1.0f);
    ridges += weight * crest * crest;
    weight *= roughness;
  }
  // Mountains grow only where the land is already high.
  heights[y * width + x] = 0.3f * land + (0.1f + 0.6f * land * land) * ridges;
}

// Walks towards the sun, and sees how nearly the land hides it.
float sunlight(global const float* heights, int x, int y, int width, float level) {
  float light = 1.0f;
  for (int i = 1; i <= min(x, 40); i++) {
    float away = 2.0f * i / width;
    light = fmin(light, 0.5f + 2.5f * (level + 0.75f * away - heights[y * width + x - i]) / away);
  }
  return fmax(light, 0.0f);
}

kernel void cover(global const float* heights, global float4* places, global float4* colors,
                  int width, int height,
                  float sea,   //@ value=0.24 min=0 max=0.6
                  float snow)  //@ value=0.52 min=0.1 max=1
{
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  float ground = heights[i], above = ground - sea, level = fmax(ground, sea);
  float across = heights[i + (x < width - 1)] - heights[i - (x > 0)];
  float along = heights[y < height - 1 ? i + width : i] - heights[y > 0 ? i - width : i];
  float slope = 0.25f * length((float2)(across * width, along * height));

  // Neither trees nor snow hold on to a cliff.
  float3 color = mix((float3)(0.47f, 0.62f, 0.25f), (float3)(0.13f, 0.36f, 0.2f),
                     smoothstep(0.02f, 0.1f, above));
  color = mix(color, (float3)(0.52f, 0.46f, 0.43f), smoothstep(0.2f, 0.32f, above + 0.1f * slope));
  float snowline = snow + 0.06f * (slope - 1.0f);
  color = mix(color, (float3)(1.0f), smoothstep(-0.02f, 0.02f, ground - snowline));
  color = mix((float3)(0.9f, 0.82f, 0.6f), color, smoothstep(0.004f, 0.02f, above));
  float3 water = mix((float3)(0.04f, 0.24f, 0.5f), (float3)(0.2f, 0.75f, 0.75f),
                     exp(22.0f * fmin(above, 0.0f)));
  color = mix(water, color, smoothstep(-0.004f, 0.004f, above));

  // The sun is warm, and shadows take the blue of the sky.
  color *= mix((float3)(0.5f, 0.58f, 0.8f), (float3)(1.1f, 1.04f, 0.95f),
               sunlight(heights, x, y, width, level));

  int ring = min(min(x, width - 1 - x), min(y, height - 1 - y));
  if (ring == 1) color = above < 0.0f ? 0.8f * water : (float3)(0.42f, 0.32f, 0.26f);
  if (ring == 0) {
    color = (float3)(0.12f, 0.11f, 0.15f);
    level = 0.0f;
  }

  float2 at = spot(x, y, width, height);
  places[i] = (float4)(at.x, level, at.y, 1.0f);
  colors[i] = (float4)(color, 1.0f);
}
