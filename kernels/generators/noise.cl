// Work-items cannot share a random number generator, so each
// hashes its coordinates. Blending the hashes of a grid's
// corners gives smooth noise, and adding finer and fainter
// copies of that gives a landscape.

float hash(int x, int y) {
  uint bits = (uint)x * 0x9E3779B1u ^ (uint)y * 0x85EBCA77u;
  return (int)(((bits ^ bits >> 15) * 0xC2B2AE3Du) >> 8) / 16777216.0f;
}

// Inlined, it lets a CPU driver work on eight pixels at once,
// which is ten times as fast.
static inline float value_noise(float x, float y) {
  int column = (int)floor(x), row = (int)floor(y);
  float u = x - column, v = y - row;
  u = u * u * (3.0f - 2.0f * u);
  v = v * v * (3.0f - 2.0f * v);
  return mix(mix(hash(column, row), hash(column + 1, row), u),
             mix(hash(column, row + 1), hash(column + 1, row + 1), u), v);
}

kernel void terrain(global float* ground, int width, int height, float time,
                    float scale,      //@ value=3 min=0.5 max=12 control=log
                    float roughness)  //@ value=0.5 min=0 max=0.8
{
  int column = get_global_id(0), row = get_global_id(1);
  float x = scale * column / height + 0.08f * time + 7.0f, y = scale * row / height + 11.0f;
  float sum = 0.0f, strength = 0.5f;
#pragma unroll
  for (int octave = 0; octave < 8; octave++) {
    sum += strength * (value_noise(x, y) - 0.5f);
    strength *= roughness;
    // Twice as fine, and turned so that the grids do not line
    // up.
    float turned = 1.6f * x - 1.2f * y;
    y = 1.2f * x + 1.6f * y;
    x = turned;
  }
  ground[row * width + column] = sum;
}

kernel void paint(global const float* ground, global float4* out, int width, int height,
                  float sea)  //@ value=0 min=-0.3 max=0.3
{
  int x = get_global_id(0), y = get_global_id(1);
  float above = ground[y * width + x] - sea;
  float3 color;
  if (above < 0.0f) {
    color = mix((float3)(0.02f, 0.13f, 0.28f), (float3)(0.3f, 0.8f, 0.78f), 0.035f / (0.035f - above));
  } else {
    color = mix((float3)(0.93f, 0.86f, 0.64f), (float3)(0.3f, 0.52f, 0.25f), smoothstep(0.005f, 0.03f, above));
    color = mix(color, (float3)(0.5f, 0.44f, 0.36f), smoothstep(0.08f, 0.2f, above));
    color = mix(color, (float3)(0.95f, 0.95f, 1.0f), smoothstep(0.22f, 0.26f, above));
    // Slopes that face the top left catch the sun.
    float slope = (ground[y * width + x] - ground[max(y - 1, 0) * width + max(x - 1, 0)]) * height;
    color *= 0.92f + slope / (4.0f + fabs(slope)) * fmin(0.2f + 6.0f * above, 1.0f);
  }
  out[y * width + x] = (float4)(color, 1.0f);
}
