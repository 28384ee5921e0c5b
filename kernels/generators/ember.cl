// Ember: sheets of flame, made by bending space with waves.
// Change any number and watch.

// A sine-like wave with a period of 1. Plain arithmetic lets a
// CPU driver shade eight pixels at once; sin() does not.
float wave(float x) {
  float t = 2.0f * (x - (int)x) - (x < 0.0f ? -1.0f : 1.0f);
  return 4.0f * t * (1.0f - (t < 0.0f ? -t : t));
}

// Bright light rolls off towards 1, red first: so a fire goes
// from red through gold to white.
float expose(float light) {
  return 1.0f - 1.0f / (1.0f + light + 0.6f * light * light);
}

kernel void ember(global float4* out, int width, int height,
                  float time,
                  float heat,   //@ value=1 min=0.2 max=3
                  float swirl,  //@ value=1 min=0 max=2
                  float speed,  //@ value=1 min=0 max=3
                  float3 tint)  //@ value=1,0.3,0.07 control=color
{
  int column = get_global_id(0), row = get_global_id(1);
  float x = (column - 0.5f * width) / height;
  float y = 1.0f - (float)row / height;
  float t = 0.2f * speed * time + 3.0f;

  float light = 0.36f, frequency = 0.9f, c = 0.28f, s = 0.96f;
#pragma unroll
  for (int i = 0; i < 10; i++) {
    // Slide the plane sideways along a rising wave. Each wave
    // is finer than the last, and turned from it.
    float phase = frequency * (c * x + s * (y - t)) + 0.37f * i + 0.4f * t;
    float push = swirl * (0.05f + 0.07f * y) / frequency * wave(phase);
    x += s * push;
    y -= c * push;
    float turned = -0.74f * c - 0.67f * s;
    s = 0.67f * c - 0.74f * s;
    c = turned;
    frequency *= 1.27f;

    // Light a few upright threads of the bent plane.
    float thread = wave(x * (0.9f + 0.11f * i) + 0.31f * i);
    light = 0.98f * light + 0.013f / (0.012f + thread * thread);
  }

  float reach = 1.2f * x * x + 1.7f * (y + 0.15f) * (y + 0.15f);
  light = heat * 5.0f * light * (0.5f + light) / (1.0f + 3.0f * reach + 14.0f * reach * reach * reach);

  // One channel at a time, for speed: PoCL goes back to single
  // pixels once a kernel builds a vector.
  global float* pixel = (global float*)(out + row * width + column);
  pixel[0] = expose(light * tint.x + 0.03f);
  pixel[1] = expose(light * tint.y) * light / (light + 0.8f);
  pixel[2] = expose(light * tint.z) * 0.96f + 0.035f;
  pixel[3] = 1.0f;
}
