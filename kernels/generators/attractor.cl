// A strange attractor. Other generators gather: each pixel
// works out its own colour. This one scatters: a work-item hops
// along an orbit and counts a visit wherever it lands, which
// takes an atomic, since others land there too.

// Close to sin(x), and several times faster on a CPU.
float wave(float x) {
  float t = x * M_1_PI_F - 2.0f * floor(0.5f * M_1_PI_F * x + 0.5f);
  float rough = 4.0f * t * (1.0f - fabs(t));
  return rough * (0.775f + 0.225f * fabs(rough));
}

// A pixel has two counters: for visits that came by a short
// hop, and by a long one.
kernel void hop(global uint* near, global uint* far, int width, int height,
                float4 shape,  //@ value=-1.4,1.6,1.0,0.7 min=-3 max=3
                int hops) {
  float2 p = (float2)(get_global_id(0) % 128, get_global_id(0) / 128) / 128.0f;
  for (int i = -20; i < hops; i++) {
    float2 next = (float2)(wave(shape.x * p.y) + shape.z * wave(shape.x * p.x + M_PI_2_F),
                           wave(shape.y * p.x) + shape.w * wave(shape.y * p.y + M_PI_2_F));
    global uint* visits = dot(next - p, next - p) > 3.0f ? far : near;
    p = next;
    // The first hops only find the attractor.
    int x = (int)(width * (0.5f + 0.5f * p.x / (1.0f + fabs(shape.z))));
    int y = (int)(height * (0.5f + 0.5f * p.y / (1.0f + fabs(shape.w))));
    if (i >= 0 && x < width && y < height) atomic_inc(&visits[y * width + x]);
  }
}

kernel void paint(global const uint* near, global const uint* far, global float4* out, int width, int height,
                  int hops,
                  float exposure)  //@ value=1 min=0.1 max=10 control=log
{
  int i = get_global_id(1) * width + get_global_id(0);
  float2 density = (float2)(near[i], far[i]) * exposure * width * height / (60000.0f * hops);
  float3 light = density.x * (float3)(1.6f, 0.5f, 0.15f) + density.y * (float3)(0.15f, 0.6f, 1.5f);
  light += (float3)(0.015f, 0.015f, 0.04f);
  out[i] = (float4)(light / (0.7f + light), 1.0f);
}
