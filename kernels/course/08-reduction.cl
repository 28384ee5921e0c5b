// A reduction turns many values into one. Half of a group adds
// in the other half's values, then a quarter, and so on: 256
// values take 8 rounds. Groups cannot wait for each other, so a
// second kernel adds up their results. Each dot is the mean
// colour of one tile, and the background is the mean of the
// whole photograph.

#ifndef TILE
#define TILE 16
#endif

// Every member of the group calls this with its own value, and
// gets the sum of all.
float4 group_sum(float4 value, local float4* scratch, int me) {
  scratch[me] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int active = TILE * TILE / 2; active > 0; active /= 2) {
    if (me < active) scratch[me] = scratch[me] + scratch[me + active];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return scratch[0];
}

// The fourth component counts the pixels, since tiles at the
// edge have fewer.
kernel void sum_tiles(global const float4* src,  //@ file=kiln:coffee
                      global float4* sums, int src_width, int src_height) {
  local float4 scratch[TILE * TILE];
  int x = get_global_id(0), y = get_global_id(1), me = get_local_id(1) * TILE + get_local_id(0);
  float4 value = x < src_width && y < src_height ? (float4)(src[y * src_width + x].xyz, 1.0f) : (float4)(0.0f);
  float4 sum = group_sum(value, scratch, me);
  if (me == 0) sums[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sum;
}

// One group only: each member first gathers its share of the
// tiles.
kernel void sum_all(global const float4* sums, int sums_width, int sums_height,
                    global float4* total)  //@ count=1
{
  local float4 scratch[TILE * TILE];
  int me = get_local_id(0);
  float4 value = 0.0f;
  for (int i = me; i < sums_width * sums_height; i += TILE * TILE) value += sums[i];
  float4 sum = group_sum(value, scratch, me);
  if (me == 0) total[0] = sum;
}

kernel void paint(global const float4* sums, int sums_width, global const float4* total, global float4* dst, int width,
                  float dots)  //@ value=0.48 min=0 max=0.75
{
  int x = get_global_id(0), y = get_global_id(1);
  float4 tile = sums[y / TILE * sums_width + x / TILE];
  float away = length((float2)(x % TILE, y % TILE) + 0.5f - 0.5f * TILE);
  dst[y * width + x] = mix(tile / tile.w, total[0] / total[0].w, clamp(away - dots * TILE + 0.5f, 0.0f, 1.0f));
}
