// The Mandelbrot set: square z and add c, again and again, and
// colour c by how soon z escapes.
// Drag the picture to pan, and move `zoom` to dive. Floats run
// out of digits at a zoom of about 20,000.

// One work-item keeps the view's offset, in a buffer that lasts
// from frame to frame.
kernel void pan(global float2* offset,  //@ count=1
                float2 drag,            //@ role=mouse_delta
                float lines,            //@ value=height
                int mouse_buttons, float zoom) {
  if (mouse_buttons & 1) offset[0] -= drag * 2.5f / (zoom * lines);
}

// Each work-item follows eight points as one vector, and stops
// when the last of them has escaped.
kernel void escape(global const float2* offset, global float* steps, int width, int height, float zoom,
                   float2 center,   //@ value=-0.7787,0.1352 min=-2 max=2
                   int iterations)  //@ value=320 min=16 max=4000 control=log
{
  int x = get_global_id(0) * 8, y = get_global_id(1);
  float pixel = 2.5f / (zoom * height);
  float8 lane = (float8)(0, 1, 2, 3, 4, 5, 6, 7);
  float8 cx = center.x + offset[0].x + (x + lane - 0.5f * width) * pixel;
  float cy = center.y + offset[0].y + (y - 0.5f * height) * pixel;

  float8 zx = 0.0f, zy = 0.0f, far = 0.0f;
  int8 count = 0, running = -1;  // a comparison of vectors gives -1 where it holds
  for (int i = 0; i < iterations && (i % 8 != 0 || any(running)); i++) {
    float8 next = zx * zx - zy * zy + cx;
    zy = 2.0f * zx * zy + cy;
    zx = next;
    far = running ? zx * zx + zy * zy : far;
    running = far < 256.0f;
    count -= running;
  }

  // How far a point overshot tells the fraction of a step,
  // which smooths the bands away.
  float found[8];
  vstore8(running ? -1.0f : convert_float8(count) + 4.0f - log2(log2(far)), 0, found);
  for (int i = 0; i < min(8, width - x); i++) steps[y * width + x + i] = found[i];
}

float swell(float phase) {
  float saw = fabs(2.0f * (phase - floor(phase)) - 1.0f);
  return saw * saw * (3.0f - 2.0f * saw);
}

kernel void paint(global const float* steps, global float4* out, int width,
                  float bands,  //@ value=0.11 min=0.02 max=1 control=log
                  float shift)  //@ value=0.82 min=0 max=1
{
  int i = get_global_id(1) * width + get_global_id(0);
  float phase = bands * sqrt(fmax(steps[i], 0.0f)) + shift;
  float3 color = (float3)(swell(phase), swell(phase + 0.09f), swell(phase + 0.2f));
  out[i] = (float4)(steps[i] < 0.0f ? (float3)(0.01f, 0.01f, 0.04f) : color, 1.0f);
}
