// A photograph minus its blurred copy is its fine detail.
// Adding that back, enlarged, makes it look sharper. The blur
// is not in this file: the preset borrows it from gaussian.cl,
// since each pass may have a source of its own.

kernel void sharpen(global const float4* src, global const float4* blurred, global float4* dst, int width,
                    float amount,     //@ value=1.8 min=0 max=5
                    float threshold,  //@ value=0.005 min=0 max=0.1
                    int view)         //@ choices=sharpened,detail
{
  int i = get_global_id(1) * width + get_global_id(0);
  float3 detail = src[i].xyz - blurred[i].xyz;

  // Faint detail is mostly grain, so the threshold is taken off
  // all of it.
  detail -= clamp(detail, -threshold, threshold);

  float3 base = view == 0 ? src[i].xyz : (float3)(0.5f);
  dst[i] = (float4)(clamp(base + amount * detail, 0.0f, 1.0f), src[i].w);
}
