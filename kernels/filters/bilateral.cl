// A bilateral filter is a blur with two weights: a neighbour
// counts for less the farther away it is, and the more its
// colour differs. So nothing bleeds across an edge. The weights
// depend on the picture, so it is not separable.

kernel void bilateral(global const float4* src,  //@ file=kiln:chelsea
                      global float4* dst, int width, int height,
                      float sigma,      //@ value=3 min=0.5 max=8
                      float tolerance)  //@ value=0.18 min=0.01 max=1 control=log
{
  int x = get_global_id(0), y = get_global_id(1);
  int radius = (int)ceil(2.0f * sigma);
  float by_distance = -0.5f / (sigma * sigma), by_color = -0.5f / (tolerance * tolerance);

  float4 center = src[y * width + x], sum = 0.0f;
  float total = 0.0f;
  // The window is cut off at the border. Dividing by the total
  // weight makes up for that.
  for (int v = max(y - radius, 0); v <= min(y + radius, height - 1); v++) {
    for (int u = max(x - radius, 0); u <= min(x + radius, width - 1); u++) {
      float4 neighbor = src[v * width + u];
      float3 change = neighbor.xyz - center.xyz;
      float weight = native_exp(by_distance * ((u - x) * (u - x) + (v - y) * (v - y)) + by_color * dot(change, change));
      sum += weight * neighbor;
      total += weight;
    }
  }
  dst[y * width + x] = sum / total;
}
