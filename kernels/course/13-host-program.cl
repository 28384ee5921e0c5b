// A kernel cannot start itself. So far Kiln has been its host
// program. Choose File > Export as a Program, and C, to get one
// of your own. Its main.c takes the steps that every host does:
//
// choose_device  finds a device on one of the platforms.
// set_up         makes a context, which owns the memory, and a
//                queue, which takes commands for the device.
//                It makes the buffer, and builds this file from
//                its text, each time that the program starts.
// run_rosette    sets each argument by its number, and puts the
//                kernel in the queue, with the range to cover.
// save_result    reads the buffer back, and writes out.png.
// release_all    gives back all that was made.

kernel void rosette(global float4* out, int width, int height,
                    int petals)  //@ value=7 min=2 max=16
{
  int x = get_global_id(0), y = get_global_id(1);
  float2 p = ((float2)(x, y) + 0.5f - 0.5f * (float2)(width, height)) / height;
  float away = length(p), angle = atan2(p.y, p.x);

  // Rings, bent in and out once for each petal.
  float wave = 0.5f + 0.5f * cos(40.0f * away + 9.0f * away * cos(petals * angle));
  float3 color = mix((float3)(0.25f, 0.03f, 0.3f), (float3)(1.0f, 0.72f, 0.3f), wave);
  out[y * width + x] = (float4)(color * exp(-2.0f * away * away), 1.0f);
}
