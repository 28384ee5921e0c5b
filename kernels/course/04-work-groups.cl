// Work-items are launched in equal work-groups. Besides its
// global id, each has its group's id and a local id within the
// group: global = group * local size + local. Here every tile
// that you see is one work-group.

// The same number between 0 and 1 for every member of a group.
float lottery(uint x, uint y) {
  uint bits = (x * 0x9E3779B1u) ^ (y * 0x85EBCA77u);
  return (((bits ^ (bits >> 15)) * 0xC2B2AE3Du) >> 8) / 16777216.0f;
}

kernel void tiles(global float4* out, int width, int height,
                  float3 cool,    //@ value=0.02,0.36,0.52 control=color
                  float3 warm,    //@ value=1,0.62,0.2 control=color
                  float variety)  //@ value=0.4 min=0 max=1
{
  // The range is rounded up to whole groups, so some work-items
  // may lie outside the picture.
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  // The group's id picks the glaze...
  float2 group = (float2)(get_group_id(0), get_group_id(1)) / (float2)(get_num_groups(0), get_num_groups(1));
  float luck = lottery(get_group_id(0), get_group_id(1));
  float blend = 0.75f * group.x + 0.35f * group.y + variety * (luck - 0.5f);
  float3 color = mix(cool, warm, smoothstep(0.25f, 0.95f, blend)) * (0.85f + 0.3f * luck);

  // ...and the local id draws the shine and the grout.
  float2 inside = (float2)(get_local_id(0), get_local_id(1)) / (float2)(get_local_size(0), get_local_size(1));
  color += 0.12f * (1.0f - inside.x - inside.y);
  if (get_local_id(0) == 0 || get_local_id(1) == 0) color *= 0.25f;

  out[y * width + x] = (float4)(color, 1.0f);
}
