// The first kernel of every textbook: work-item i adds element
// i. Buffers that are given a count are lists of numbers, not
// pictures, so Kiln shows the result as a plot or a table.
//
// Try this: multiply in place of adding. Then change the 0.11
// that fills `b` to 0.105, and count the beats.

kernel void add(global const float* a,  //@ count=2000 fill="sin(i * 0.1)"
                global const float* b,  //@ count=2000 fill="sin(i * 0.11)"
                global float* sum, int n) {
  // A host program often rounds the range up to whole
  // work-groups, so the last few work-items have nothing to do.
  int i = get_global_id(0);
  if (i < n) sum[i] = a[i] + b[i];
}
