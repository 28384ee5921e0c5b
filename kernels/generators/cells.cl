// Voronoi cells: every square of a grid holds one wandering
// seed, and a pixel belongs to the nearest seed. Only the nine
// squares around it need a look, so a million cells cost no
// more than ten.

float hash(int x, int y, uint salt) {
  uint bits = (uint)x * 0x9E3779B1u ^ (uint)y * 0x85EBCA77u ^ salt;
  return (int)(((bits ^ bits >> 15) * 0xC2B2AE3Du) >> 8) / 16777216.0f;
}

// Swings smoothly between 0 and 1, with a period of 1.
float swing(float phase) {
  float saw = fabs(2.0f * (phase - floor(phase)) - 1.0f);
  return saw * saw * (3.0f - 2.0f * saw);
}

kernel void cells(global float4* out, int width, int height, float time,
                  float rows,  //@ value=7 min=2 max=60 control=log
                  float lead)  //@ value=0.05 min=0 max=0.3
{
  int column = get_global_id(0), row = get_global_id(1);
  float x = rows * column / height, y = rows * row / height;

  float nearest = 9.0f, second = 9.0f, hue = 0.0f;
#pragma unroll
  for (int i = 0; i < 9; i++) {
    int u = (int)x + i % 3 - 1, v = (int)y + i / 3 - 1;
    float a = hash(u, v, 0), b = hash(u, v, 0x68E31DA4u);
    float dx = u + 0.15f + 0.7f * swing(a + 0.11f * time) - x, dy = v + 0.15f + 0.7f * swing(b + 0.08f * time) - y;
    float away = dx * dx + dy * dy;
    hue = away < nearest ? (u + 0.6f * v) / (4.0f * rows) + 0.16f * a : hue;
    second = fmin(second, fmax(nearest, away));
    nearest = fmin(nearest, away);
  }

  // Where the two nearest seeds are equally far, there is a
  // border.
  float glass = clamp((sqrt(second) - sqrt(nearest) - lead) * height / (3.0f * rows), 0.0f, 1.0f);
  float light = glass * (0.35f + 0.75f / (1.0f + 5.0f * nearest));

  global float* pixel = (global float*)(out + row * width + column);
  pixel[0] = 0.04f + light * (0.05f + 0.95f * swing(hue + 0.38f));
  pixel[1] = 0.03f + light * (0.25f + 0.55f * swing(1.5f * hue));
  pixel[2] = 0.06f + light * (0.15f + 0.75f * swing(hue + 0.8f));
  pixel[3] = 1.0f;
}
