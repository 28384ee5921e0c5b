// Kiln converts a picture between a buffer and an image by itself. So a copy through one kind joins two arguments of
// the other kind whose pixels differ.

kernel void through_an_image(read_only image2d_t src,
                             write_only image2d_t dst) { //@ size=src.width,src.height
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(dst, place, read_imagef(src, place));
}

kernel void through_a_buffer(global const float4* src,
                             global float4* dst, //@ size=src.width,src.height
                             int width) {
  int pixel = get_global_id(1) * width + get_global_id(0);
  dst[pixel] = src[pixel];
}
