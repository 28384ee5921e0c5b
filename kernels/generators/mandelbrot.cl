// The Mandelbrot set: square z and add c, again and again, and
// colour c by how soon z escapes.
// Drag the ring to look around, and move `zoom` to dive. Floats
// run out of digits at a zoom of about 20,000.

// At the edge of the set, one rounding changes the colour. With
// no fused multiply-add, all devices round alike.
#pragma OPENCL FP_CONTRACT OFF

// How far the ring can move the view from `center`.
#define REACH 0.01f

// z has escaped once the square of its length reaches this.
#define ESCAPED 256.0f

// The colour of a point that stopped after `steps`, with `far`
// as the square of z's length.
float3 shade(int steps, float far, float bands, float shift) {
  if (far < ESCAPED) return (float3)(0.01f, 0.01f, 0.04f);

  // How far z overshot tells the fraction of a step, which
  // smooths the bands away.
  float exact = steps + 3.0f - log2(log2(far));
  float phase = bands * sqrt(fmax(exact, 0.0f)) + shift;
  return 0.5f + 0.5f * cos(2.0f * M_PI_F * (phase + (float3)(0.0f, 0.09f, 0.2f)));
}

kernel void mandelbrot(global float4* out, int width, int height, float zoom,
                       float2 center,   //@ value=-0.7787,0.1352 min=-2 max=2
                       float2 aim,      //@ value=0.5,0.5 control=point
                       int iterations,  //@ value=320 min=16 max=4000 control=log
                       float bands,     //@ value=0.11 min=0.02 max=1 control=log
                       float shift)     //@ value=0.82 min=0 max=1
{
  int x = get_global_id(0), y = get_global_id(1);
  float pixel = 2.5f / (zoom * height);
  float2 middle = center + REACH * (aim - 0.5f);
  float2 c = middle + (float2)(x - 0.5f * width, y - 0.5f * height) * pixel;

  float2 z = 0.0f;
  int steps = 0;
  while (steps < iterations && z.x * z.x + z.y * z.y < ESCAPED) {
    z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    steps++;
  }
  out[y * width + x] = (float4)(shade(steps, z.x * z.x + z.y * z.y, bands, shift), 1.0f);
}
