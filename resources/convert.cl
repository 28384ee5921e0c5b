// An image and a buffer are different kinds of memory, so a picture is copied to get from one to the other.

kernel void to_image(global const float4* src, write_only image2d_t dst, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  write_imagef(dst, (int2)(x, y), src[y * width + x]);
}

kernel void to_buffer(read_only image2d_t src, global float4* dst, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[y * width + x] = read_imagef(src, (int2)(x, y));
}
