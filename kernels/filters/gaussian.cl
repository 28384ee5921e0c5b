// A Gaussian blur is separable: blurring across and then down
// gives the same picture as a whole square of weights. With a
// radius of 12, that is 50 reads for each pixel in place of
// 625.

kernel void blur(global const float4* src, global float4* dst, int width, int height,
                 float sigma,    //@ value=4 min=0.3 max=30 control=log
                 int direction)  //@ choices=across,down
{
  int x = get_global_id(0), y = get_global_id(1);
  int dx = direction == 0, dy = direction == 1;

  // Beyond three sigmas the weights hardly count. Each serves
  // two taps, one on either side.
  int radius = (int)ceil(3.0f * sigma);
  float4 sum = src[y * width + x];
  float total = 1.0f;
  for (int i = 1; i <= radius; i++) {
    float weight = native_exp(-0.5f * i * i / (sigma * sigma));
    float4 before = src[max(y - i * dy, 0) * width + max(x - i * dx, 0)];
    float4 after = src[min(y + i * dy, height - 1) * width + min(x + i * dx, width - 1)];
    sum += weight * (before + after);
    total += 2.0f * weight;
  }
  dst[y * width + x] = sum / total;
}
