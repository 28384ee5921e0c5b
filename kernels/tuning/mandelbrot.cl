// The Mandelbrot set in two steps. Each is a pass of its own,
// so their times stand side by side.

// 1. `mandelbrot`, from the generators: a pixel a work-item.
#include "../generators/mandelbrot.cl"

// 2. A CPU driver may run a loop of unknown length one
// work-item at a time, which leaves its vector lanes idle. Here
// a work-item follows eight points as one vector, and stops
// when the last of them has escaped.
kernel void cpu(global float4* out, int width, int height, float zoom, float2 center, float2 aim,
                int iterations, float bands, float shift) {
  int x = get_global_id(0) * 8, y = get_global_id(1);
  float pixel = 2.5f / (zoom * height);
  float8 lane = (float8)(0, 1, 2, 3, 4, 5, 6, 7);
  float2 middle = center + REACH * (aim - 0.5f);
  float8 cx = middle.x + (x + lane - 0.5f * width) * pixel;
  float cy = middle.y + (y - 0.5f * height) * pixel;

  // A comparison of vectors gives -1 where it holds. A lane
  // that has escaped goes on, but its results stay as they are.
  float8 zx = 0.0f, zy = 0.0f, far = 0.0f;
  int8 steps = 0, running = -1;
  for (int i = 0; i < iterations; i++) {
    // Looking across the lanes takes time, so it is done seldom.
    if (i % 8 == 0 && !any(running)) break;
    // Square first and add after, so as to round as step 1 does.
    float8 square_x = zx * zx - zy * zy;
    float8 square_y = 2.0f * zx * zy;
    zx = square_x + cx;
    zy = square_y + cy;
    steps -= running;
    far = running ? zx * zx + zy * zy : far;
    running = far < ESCAPED;
  }

  // Only an array can be indexed by a variable. The last vector
  // of a row may reach past its end.
  int steps_of[8];
  float far_of[8];
  vstore8(steps, 0, steps_of);
  vstore8(far, 0, far_of);
  for (int i = 0; i < min(8, width - x); i++) {
    out[y * width + x + i] = (float4)(shade(steps_of[i], far_of[i], bands, shift), 1.0f);
  }
}
