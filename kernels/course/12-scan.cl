// A scan, or prefix sum, gives each element the sum of all up
// to it: 3 1 4 1 becomes 3 4 8 9. That looks like work for one
// loop, yet a group does 256 elements in 8 rounds. Each member
// adds the value 1 place to its left, then 2, then 4, so the
// stretch that it has summed doubles every round.
//
// Here each row is one group. The input is a few sparks in the
// dark, and the scan draws each out to the end of its row.

#define GROUP 256

kernel void scan(global const float* sparks, global float* sums, int width,
                 int rounds)  //@ value=8 min=0 max=8
{
  local float line[GROUP];
  int x = get_global_id(0), y = get_global_id(1), me = get_local_id(0);
  line[me] = x < width ? sparks[y * width + x] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int turn = 0; turn < rounds; turn++) {
    // All read, and only then all write. Otherwise a member
    // might read a value that is already a round ahead.
    int reach = 1 << turn;
    float other = me >= reach ? line[me - reach] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    line[me] += other;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (x < width) sums[y * width + x] = line[me];
}
