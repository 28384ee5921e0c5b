// Conway's Life: a cell is born beside exactly three others,
// and survives beside two or three. All cells change at once,
// so a pass must read the old generation and write a new one.
// The preset gives `src` and `dst` the same resource, and Kiln
// keeps the two copies and swaps them. Drag in the picture to
// sow cells.

// A live cell is 255. A dead one counts down from there, which
// leaves a trail.
kernel void advance(global const uchar* src, global uchar* dst, int width, int height, float2 mouse, int mouse_buttons,
                    int fade)  //@ value=5 min=1 max=255 control=log
{
  int x = get_global_id(0), y = get_global_id(1);
  int self = src[y * width + x], others = -(self == 255);
  for (int dy = -1; dy <= 1; dy++) {
    int row = (y + dy + height) % height;  // the world wraps around at its edges
    for (int dx = -1; dx <= 1; dx++) others += src[row * width + (x + dx + width) % width] == 255;
  }
  bool sown = (mouse_buttons & 1) && distance((float2)(x, y), mouse) < 3.0f;
  dst[y * width + x] = sown || others == 3 || (others == 2 && self == 255) ? 255 : max(self - fade, 0);
}

kernel void paint(global const uchar* cells, int cells_width, global float4* out, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  int cell = cells[y / 4 * cells_width + x / 4];
  float warmth = cell / 255.0f;
  float3 color = (float3)(0.03f, 0.03f, 0.08f) + warmth * (float3)(0.6f * warmth * warmth, 0.08f, 0.4f);
  if (cell == 255) color = (float3)(1.0f, 0.88f, 0.55f);
  out[y * width + x] = (float4)(x % 4 == 3 || y % 4 == 3 ? 0.6f * color : color, 1.0f);
}
