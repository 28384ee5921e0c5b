// Two galaxies collide, and every star pulls on every other: N
// stars make N x N pulls. A body is a float4 of position and
// mass, and Kiln shows the buffer as a cloud of points. Drag to
// look around it.

float random(uint bits) {
  bits = (bits ^ bits >> 16) * 0x9E3779B1u;
  return (((bits ^ bits >> 15) * 0x85EBCA77u) >> 8) / 16777216.0f;
}

// Even bodies form one disc and odd ones the other. The first
// of each is its heavy core.
kernel void seed(global float4* bodies, global float4* speeds, global float4* colors,
                 float tilt,  //@ value=0.7 min=0 max=3.14
                 float miss)  //@ value=0.3 min=0 max=0.6
{
  int i = get_global_id(0), count = get_global_size(0);
  float side = i % 2 ? 1.0f : -1.0f, lean = i % 2 ? tilt : 0.0f;
  float out = random(2 * i + 1), radius = i < 2 ? 0.0f : 0.015f + 0.34f * out, angle = 2.0f * M_PI_F * random(2 * i);
  float3 across = (float3)(1.0f, 0.0f, 0.0f), along = (float3)(0.0f, cos(lean), sin(lean));
  // Fast enough to circle the core, and the stars that lie
  // farther in.
  float orbit = radius * sqrt((0.45f + 0.05f * out) * pow(radius * radius + 0.002f, -1.5f));

  float3 place = side * (float3)(0.65f, 0.1f, 0.0f) + radius * (cos(angle) * across + sin(angle) * along);
  bodies[i] = (float4)(place, i < 2 ? 0.45f : 0.1f / count);
  speeds[i] = (float4)(side * (float3)(-0.15f, miss, 0.0f) + orbit * (cos(angle) * along - sin(angle) * across), 0.0f);
  float3 rim = i % 2 ? (float3)(1.0f, 0.4f, 0.15f) : (float3)(0.2f, 0.5f, 1.0f);
  colors[i] = (float4)(mix((float3)(1.0f, 0.95f, 0.85f), rim, sqrt(out)), 1.0f);
}

// A work-item looks after eight bodies, so each position that
// it fetches is used eight times.
kernel void pull(global const float4* bodies, global float4* speeds, float dt) {
  int first = 8 * get_global_id(0), count = 8 * get_global_size(0);
  global const float4* own = bodies + first;
  float16 a = (float16)(own[0], own[1], own[2], own[3]), b = (float16)(own[4], own[5], own[6], own[7]);
  float8 x = (float8)(a.s048c, b.s048c), y = (float8)(a.s159d, b.s159d), z = (float8)(a.s26ae, b.s26ae);

  float8 ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int j = 0; j < count; j++) {
    float8 dx = bodies[j].x - x, dy = bodies[j].y - y, dz = bodies[j].z - z;
    // The small constant softens close encounters, and lets a
    // body pull on itself to no effect.
    float8 square = dx * dx + dy * dy + dz * dz + 0.002f;
    float8 force = bodies[j].w / (square * sqrt(square));
    ax += force * dx, ay += force * dy, az += force * dz;
  }

  float gained[3][8];
  vstore8(ax, 0, gained[0]), vstore8(ay, 0, gained[1]), vstore8(az, 0, gained[2]);
  for (int i = 0; i < 8; i++) speeds[first + i].xyz += dt * (float3)(gained[0][i], gained[1][i], gained[2][i]);
}

// A pass of its own, because no body may move while others
// still read its position.
kernel void move(global float4* bodies, global const float4* speeds, float dt) {
  int i = get_global_id(0);
  bodies[i].xyz += dt * speeds[i].xyz;
}
