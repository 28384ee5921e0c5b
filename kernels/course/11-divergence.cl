// The work-items of a warp take each step together. Where only
// some of them pass an `if`, the warp diverges: the others sit
// idle, and it takes as long as if all had worked.
//
// In all three kernels a group sums 256 values in 8 rounds,
// with 255 additions. They differ only in who does which.

#define GROUP 256

// Every second member works, then every fourth, and so on. They
// are spread over the warps, so no warp is ever more than half
// busy.
kernel void interleaved(global const float* list, global float* sums, int n) {
  local float part[GROUP];
  int i = get_global_id(0), me = get_local_id(0), size = get_local_size(0);
  part[me] = i < n ? list[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int step = 1; step < size; step *= 2) {
    if (me % (2 * step) == 0) {
      part[me] += part[me + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) sums[get_group_id(0)] = part[0];
}

// The same additions go to the first members, so whole warps
// work or rest, until fewer than 32 additions are left. But
// neighbours now reach 2, 4, 8... floats apart, and queue at
// the same banks of local memory.
kernel void strided(global const float* list, global float* sums, int n) {
  local float part[GROUP];
  int i = get_global_id(0), me = get_local_id(0), size = get_local_size(0);
  part[me] = i < n ? list[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int step = 1; step < size; step *= 2) {
    int index = 2 * step * me;
    if (index < size) {
      part[index] += part[index + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) sums[get_group_id(0)] = part[0];
}

// The first half adds in the second, as in lesson 8. Warps are
// as busy as in `strided`, and neighbours use neighbouring
// banks.
kernel void sequential(global const float* list, global float* sums, int n) {
  local float part[GROUP];
  int i = get_global_id(0), me = get_local_id(0), size = get_local_size(0);
  part[me] = i < n ? list[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int step = size / 2; step > 0; step /= 2) {
    if (me < step) {
      part[me] += part[me + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) sums[get_group_id(0)] = part[0];
}
