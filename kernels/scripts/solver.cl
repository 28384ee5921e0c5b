// Poisson's equation: in every cell, the charge is four times
// the voltage less that of the four neighbours. The walls are
// at 0 volts. The residual is the charge that the voltage does
// not yet explain. The chart shows it step by step, with a rule
// for each power of ten. Drag the ring to move a charge.

// A charge is a small cloud. `p` is measured from its middle,
// in heights of the picture.
float cloud(float2 p) { return exp(-dot(p, p) / 0.003f); }

// Charges of alternate signs lie along a spiral.
kernel void place(global float* charge, int width, int height,
                  int charges,   //@ value=9 min=0 max=24
                  float2 loose)  //@ value=0.16,0.3 control=point
{
  int x = get_global_id(0), y = get_global_id(1);
  float2 size = (float2)(width, height), p = ((float2)(x, y) + 0.5f) / size, shape = size / height;
  float sum = cloud((p - loose) * shape);
  for (int i = 0; i < charges; i++) {
    float2 at = (float2)(0.56f, 0.47f) + 0.38f * sqrt((i + 0.5f) / charges) * (float2)(cos(2.4f * i), sin(2.4f * i));
    sum += (i % 2 ? 1.0f : -1.0f) * cloud((p - at) * shape);
  }
  charge[y * width + x] = sum * 600.0f / (height * height);
}

// Beyond the walls, every grid is 0.
float cell(global const float* grid, int x, int y, int width, int height) {
  return x >= 0 && y >= 0 && x < width && y < height ? grid[y * width + x] : 0.0f;
}

// The charge that a voltage `src` would explain.
kernel void apply(global const float* src, global float* dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[y * width + x] = 4.0f * src[y * width + x] - cell(src, x - 1, y, width, height) -
                       cell(src, x + 1, y, width, height) - cell(src, x, y - 1, width, height) -
                       cell(src, x, y + 1, width, height);
}

kernel void blend(float retain, global float* dst, float gain, global const float* src, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  dst[i] = retain * dst[i] + gain * src[i];
}

// Each work-item adds up a row, and the script adds up those.
kernel void dot_rows(global const float* a, global const float* b, int a_width, global float* rows) {
  int y = get_global_id(0);
  float sum = 0.0f;
  for (int x = 0; x < a_width; x++) sum += a[y * a_width + x] * b[y * a_width + x];
  rows[y] = sum;
}

// A map with contour lines: warm above 0 volts, and cool below.
kernel void paint(global const float* voltage, int voltage_width, int voltage_height, global float4* out, int width,
                  int height,
                  float contours)  //@ value=12 min=1 max=30
{
  int x = get_global_id(0), y = get_global_id(1), w = voltage_width, h = voltage_height;
  float2 scale = (float2)(w, h) / (float2)(width, height), p = ((float2)(x, y) + 0.5f) * scale - 0.5f, t = p - floor(p);
  int u = floor(p.x), v = floor(p.y);
  float2 above = (float2)(cell(voltage, u, v, w, h), cell(voltage, u + 1, v, w, h));
  float2 below = (float2)(cell(voltage, u, v + 1, w, h), cell(voltage, u + 1, v + 1, w, h));
  float2 sides = mix(above, below, t.y);
  float volts = mix(sides.x, sides.y, t.x);
  float2 slope = scale * (float2)(sides.y - sides.x, mix(below.x - above.x, below.y - above.y, t.x));

  float level = volts * contours, band = fabs(floor(level + 0.5f)) / contours;
  float3 glow = band * (volts > 0.0f ? (float3)(1.5f, 0.42f, 0.14f) : (float3)(0.1f, 0.45f, 1.2f));
  float3 color = (float3)(0.03f, 0.03f, 0.08f) + 1.4f * glow / (1.0f + glow);
  float pixels_to_line = fabs(level - floor(level) - 0.5f) / (contours * sqrt(dot(slope, slope)) + 1e-6f);
  color += (0.12f + 0.4f * color) * fmax(1.0f - pixels_to_line / 1.2f, 0.0f);
  out[y * width + x] = (float4)(color, 1.0f);
}

// `history` holds the residual's logarithm, from 0 downwards.
kernel void plot(global const float* history, int steps, int digits, global float4* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 size = (float2)(0.3f * width, 0.3f * height), p = (float2)(x - 0.025f * width, y - 0.655f * height);
  if (p.x < 0.0f || p.y < 0.0f || p.x > size.x || p.y > size.y) return;

  float decade = size.y / (digits + 1), down = p.y / decade - 0.5f, when = p.x / size.x * steps;
  int step = when;
  float from = -history[step], to = -history[min(step + 1, steps)];
  float below = (down - mix(from, to, when - step)) * decade, slope = (to - from) * decade * steps / size.x;

  float3 color = mix(out[y * width + x].xyz, (float3)(0.02f, 0.02f, 0.05f), 0.88f), ink = (float3)(1.0f, 0.85f, 0.45f);
  if (below > 0.0f) color += 0.25f * ink * (1.0f - p.y / size.y);
  if (fabs(down - round(down)) * decade < 0.5f) color += round(down) == digits ? (float3)(0.2f, 0.8f, 0.6f) : 0.12f;
  if (fmin(fmin(p.x, p.y), fmin(size.x - p.x, size.y - p.y)) < 1.0f) color = (float3)(0.3f, 0.32f, 0.42f);
  color = mix(color, ink, clamp(1.6f - fabs(below) * rsqrt(1.0f + slope * slope), 0.0f, 1.0f));
  out[y * width + x] = (float4)(color, 1.0f);
}
