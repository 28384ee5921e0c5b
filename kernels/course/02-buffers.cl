// A buffer is a plain array in the device's memory. A picture
// lies in it row after row, so pixel (x, y) is element
// y * width + x. A work-item may read any element, but no two
// may write the same one. Nothing checks an index for you.

kernel void duotone(global const uchar4* src,  //@ file=kiln:chelsea
                    global uchar4* dst, int width, int height,
                    float3 shadows,     //@ value=0.1,0.02,0.3 control=color
                    float3 highlights,  //@ value=1,0.78,0.35 control=color
                    int slide)          //@ value=5 min=-40 max=40
{
  int x = get_global_id(0), y = get_global_id(1);

  // Bands of 30 rows slide left and right in turn.
  int column = clamp(x + (y / 30 % 2 == 0 ? slide : -slide), 0, width - 1);
  uchar4 pixel = src[y * width + column];

  // Bytes run from 0 to 255. Vectors change type only through
  // convert_*, and _sat keeps the result in range.
  float brightness = dot(convert_float3(pixel.xyz), (float3)(0.299f, 0.587f, 0.114f)) / 255.0f;
  float3 color = mix(shadows, highlights, smoothstep(0.2f, 0.7f, brightness));
  dst[y * width + x] = (uchar4)(convert_uchar3_sat_rte(color * 255.0f), pixel.w);
}
