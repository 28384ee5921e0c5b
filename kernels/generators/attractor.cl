// A strange attractor. Other generators gather: each pixel
// works out its own colour. This one scatters: a work-item hops
// along an orbit and counts a visit wherever it lands, which
// takes an atomic, since others land there too.

// An orbit doubles any error in a few hops, so devices draw the
// same picture only if they round alike. They do for plain sums
// and products, but not for sin() or a fused multiply-add.
#pragma OPENCL FP_CONTRACT OFF

// The sine, to within 0.001.
float sine(float angle) {
  float turns = angle * (0.5f * M_1_PI_F);
  turns -= rint(turns);
  float rough = 8.0f * turns - 16.0f * turns * fabs(turns);
  return rough + 0.225f * (rough * fabs(rough) - rough);
}

float cosine(float angle) { return sine(angle + M_PI_2_F); }

// A pixel has two counters: for visits that came by a short
// hop, and by a long one.
kernel void hop(global uint* near, global uint* far, int width, int height,
                float4 shape,  //@ value=-1.4,1.6,1.0,0.7 min=-3 max=3
                int hops) {
  float2 p = (float2)(get_global_id(0) % 128, get_global_id(0) / 128) / 128.0f;
  for (int i = -20; i < hops; i++) {
    float2 next = (float2)(sine(shape.x * p.y) + shape.z * cosine(shape.x * p.x),
                           sine(shape.y * p.x) + shape.w * cosine(shape.y * p.y));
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
