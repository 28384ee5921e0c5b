// bins[i]++ is a read, an addition and a write. When two
// work-items do that at once, both read the same old value and
// one count is lost. An atomic does all three as one step,
// which nobody can interrupt.
// A second kernel draws the result: it starts only when all the
// work-items of the first have finished.

// 256 bins each for red, green and blue. Kiln clears them
// before every frame.
kernel void tally(global const uchar4* src,  //@ file=kiln:chelsea
                  global uint* bins,         //@ count=768
                  int width) {
  uchar4 pixel = src[get_global_id(1) * width + get_global_id(0)];
  atomic_inc(&bins[pixel.x]);
  atomic_inc(&bins[256 + pixel.y]);
  atomic_inc(&bins[512 + pixel.z]);
}

kernel void chart(global const uchar4* src, global const uint* bins, global float4* dst, int width, int height,
                  float scale)  //@ value=50 min=5 max=200 control=log
{
  int x = get_global_id(0), y = get_global_id(1);
  int level = x * 256 / width;
  float3 share = (float3)(bins[level], bins[256 + level], bins[512 + level]) / ((float)width * height);

  // 1 for each channel whose bar reaches up to this pixel.
  float3 bars = clamp(share * scale * height - (height - 1 - y), 0.0f, 1.0f);
  float3 photo = convert_float3(src[y * width + x].xyz) / 255.0f;
  dst[y * width + x] = (float4)(photo * (0.8f - 0.6f * y / height) + 0.65f * bars, 1.0f);
}
