// One work-item runs for each pixel. Kiln fills in width,
// height and time; other numbers become sliders.
kernel void paint(global float4* out, int width, int height, float time,
                  float rings)  //@ value=6 min=1 max=20
{
  int x = get_global_id(0), y = get_global_id(1);
  float2 p = (float2)(x - 0.5f * width, y - 0.5f * height) / height;
  float ripple = 0.5f + 0.5f * native_sin(6.28f * rings * fast_length(p) - 2.0f * time);
  out[y * width + x] = (float4)(ripple, 0.5f + 0.5f * p.x, 0.6f + p.y, 1.0f);
}
