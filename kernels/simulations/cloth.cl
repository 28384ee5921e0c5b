// A curtain is a net of knots, joined by threads. Verlet's
// method moves each knot as far as it moved last time, and then
// lets the threads pull it back towards their own lengths. The
// net is coarse, so a finer surface is draped over it to show.

#define GAP (3.0f / (COLUMNS - 1))  // between two knots, at rest
#define STEP (1.0f / 60.0f / STEPS)  // in seconds

bool pinned(int x, int y) { return y == 0 && x % 6 == 0; }

// The pins are closer than the cloth is wide, so it starts in
// pleats.
kernel void hang(global float4* knots, global float4* moves,
                 float gather)  //@ value=0.72 min=0.5 max=1
{
  int x = get_global_id(0), y = get_global_id(1), i = y * COLUMNS + x;
  float pleat = (3 - (int)abs((x + 3) % 12 - 6)) * sqrt(1.0f - gather * gather);
  knots[i] = (float4)(GAP * (float3)(gather * (x - 0.5f * (COLUMNS - 1)), -y, pleat), 1.0f);
  moves[i] = 0.0f;
}

// Where a knot will be if nothing acts on it.
float3 ahead(global const float4* knots, global const float4* moves, int x, int y) {
  int i = clamp(y, 0, ROWS - 1) * COLUMNS + clamp(x, 0, COLUMNS - 1);
  return knots[i].xyz + moves[i].xyz;
}

// The way to a thread's other knot, and the share of its error
// that one step mends. Straight threads hold the length,
// slanted ones the shape, and long ones resist creases. Much
// larger shares overshoot together, and the cloth explodes.
// The fourth lane is spare: NVIDIA misreads tables of float3.
constant float4 threads[12] = {
    {1, 0, 0.22f, 0},  {-1, 0, 0.22f, 0},  {0, 1, 0.22f, 0},   {0, -1, 0.22f, 0},
    {1, 1, 0.004f, 0}, {-1, 1, 0.004f, 0}, {1, -1, 0.004f, 0}, {-1, -1, 0.004f, 0},
    {2, 0, 0.02f, 0},  {-2, 0, 0.02f, 0},  {0, 2, 0.02f, 0},   {0, -2, 0.02f, 0}};

// Keeping the last move, in place of the last position, saves
// the digits that a tiny step would lose in a subtraction.
kernel void sway(global const float4* knots, global const float4* moves,
                 global float4* next_knots, global float4* next_moves, float time,
                 float wind,     //@ value=1 min=0 max=2
                 float gravity)  //@ value=2.5 min=0 max=5
{
  int x = get_global_id(0), y = get_global_id(1), i = y * COLUMNS + x;
  float3 here = ahead(knots, moves, x, y), move = moves[i].xyz;

  for (int t = 0; t < 12; t++) {
    int u = x + (int)threads[t].x, v = y + (int)threads[t].y;
    if (u < 0 || u >= COLUMNS || v < 0 || v >= ROWS) continue;
    float3 to = ahead(knots, moves, u, v) - here;
    float rest = GAP * sqrt(dot(threads[t].xy, threads[t].xy));
    move += threads[t].z * (1.0f - rest * rsqrt(dot(to, to) + 1e-12f)) * to;
  }

  // Air pushes on the face of the cloth, and mostly slips past
  // its edge. Gusts roll along the curtain.
  float3 face = cross(ahead(knots, moves, x + 1, y) - ahead(knots, moves, x - 1, y),
                      ahead(knots, moves, x, y + 1) - ahead(knots, moves, x, y - 1));
  face *= rsqrt(dot(face, face) + 1e-18f);
  float gust = 0.55f + 0.35f * sin(2.6f * here.x - 1.3f * time) +
               0.3f * sin(5.0f * here.x + 3.0f * here.y - 2.9f * time);
  float3 air = wind * (float3)(0.45f, 0.0f, gust) - moves[i].xyz / STEP;
  float3 push = 3.0f * dot(air, face) * face + 0.4f * air - (float3)(0.0f, gravity, 0.0f);
  move += STEP * STEP * push;

  if (pinned(x, y)) move = 0.0f;
  next_moves[i] = (float4)(move, 0.0f);
  next_knots[i] = knots[i] + (float4)(move, 0.0f);
}

// A smooth curve from near b to near c, as t goes from 0 to 1.
float3 spline(float3 a, float3 b, float3 c, float3 d, float t) {
  float s = 1.0f - t;
  return (s * s * s * a + (4.0f - 3.0f * t * t * (1.0f + s)) * b +
          (4.0f - 3.0f * s * s * (1.0f + t)) * c + t * t * t * d) / 6.0f;
}

kernel void drape(global const float4* knots, global float4* surface, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float u = x * (COLUMNS - 1.0f) / (width - 1), v = y * (ROWS - 1.0f) / (height - 1);
  int4 columns = clamp((int)u + (int4)(-1, 0, 1, 2), (int4)(0), (int4)(COLUMNS - 1));
  float3 along[4];
  for (int j = 0; j < 4; j++) {
    global const float4* row = knots + clamp((int)v + j - 1, 0, ROWS - 1) * COLUMNS;
    along[j] = spline(row[columns.x].xyz, row[columns.y].xyz, row[columns.z].xyz,
                      row[columns.w].xyz, u - floor(u));
  }
  float3 place = spline(along[0], along[1], along[2], along[3], v - floor(v));
  surface[y * width + x] = (float4)(place, 1.0f);
}

// A tartan has the same stripes both ways, mirrored as they
// repeat.
float3 yarn(int number, float3 ground, float3 band) {
  int stripe = abs(number % 40 - 20);
  if (stripe == 0) return (float3)(1.0f, 0.95f, 0.82f);
  if (stripe == 14) return (float3)(1.0f, 0.76f, 0.25f);
  if (stripe == 7 || stripe == 8) return 0.3f * band;
  return stripe < 7 ? band : ground;
}

// In a twill, each yarn goes over two and under two.
kernel void weave(global float4* colors, int width,
                  float3 ground,  //@ value=0.92,0.2,0.16 control=color
                  float3 band)    //@ value=0.06,0.42,0.52 control=color
{
  int x = get_global_id(0), y = get_global_id(1);
  float on_top = (x + y) % 4 < 2 ? 0.62f : 0.38f;
  float3 color = mix(yarn(x, ground, band), yarn(y, ground, band), on_top);
  colors[y * width + x] = (float4)(color, 1.0f);
}
