// Local memory is a small, fast scratchpad that the members of
// one work-group share, and that no other group sees. The usual
// pattern: each member fetches one value, all wait, and then
// each may read what the others fetched.

kernel void glass_blocks(global const float4* src,  //@ file=kiln:coffee
                         global float4* dst, int width, int height,
                         local float4* tile,  //@ count="local_x * local_y"
                         float glass)         //@ value=1 min=0 max=1
{
  int x = get_global_id(0), y = get_global_id(1);
  int lx = get_local_id(0), ly = get_local_id(1);
  int me = ly * get_local_size(0) + lx, members = get_local_size(0) * get_local_size(1);

  // Work-items outside the picture may not leave early: the
  // others count on their value, and wait for them.
  tile[me] = src[min(y, height - 1) * width + min(x, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);

  // Like a lens, each block shows its own patch upside down,
  // with a glint on one side.
  float4 mirrored = tile[members - 1 - me];
  mirrored.xyz *= 1.2f - 0.2f * lx / get_local_size(0) - 0.2f * ly / get_local_size(1);
  if (x < width && y < height) dst[y * width + x] = mix(tile[me], mirrored, glass);
}
