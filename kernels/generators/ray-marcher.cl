// A ray marcher needs no triangles, only a function that says
// how far a point is from the nearest surface. A ray can safely
// advance by that much, so it closes in on the surface. Each
// work-item marches eight rays as one vector.

typedef struct {
  float8 x, y, z;
} Points;

Points along(Points p, Points ray, float8 t) { return (Points){p.x + t * ray.x, p.y + t * ray.y, p.z + t * ray.z}; }
float8 from(Points p, float x, float y, float z) {
  return sqrt((p.x - x) * (p.x - x) + (p.y - y) * (p.y - y) + (p.z - z) * (p.z - z));
}

// The lesser of two distances, rounded off where they are
// close: shapes melt into each other.
float8 melted(float8 a, float8 b, float melt) {
  float8 near = max(melt - fabs(a - b), 0.0f);
  return min(a, b) - near * near * (0.25f / melt);
}

// A ring, a ball that bobs through it, a ball that circles it,
// and the floor.
float8 scene(Points p, float2 turn, float melt) {
  float8 out = sqrt(p.x * p.x + p.z * p.z) - 0.85f, up = p.y - 0.75f - 0.25f * p.x;
  float8 away = melted(sqrt(out * out + up * up) - 0.2f, from(p, 0.0f, 1.0f + 0.45f * turn.x, 0.0f) - 0.45f, melt);
  return min(melted(away, from(p, 1.35f * turn.x, 0.6f, 1.35f * turn.y) - 0.35f, melt), p.y);
}

kernel void march(global float4* out, int width, int height, float time,
                  float melt,    //@ value=0.5 min=0.01 max=1.2
                  float3 paint)  //@ value=1,0.22,0.12 control=color
{
  int x = get_global_id(0) * 8, y = get_global_id(1);
  float2 turn = (float2)(cos(time + 0.6f), -sin(time + 0.6f));
  float8 u = (x + (float8)(0, 1, 2, 3, 4, 5, 6, 7) - 0.5f * width) / height;
  float v = 0.5f - (float)y / height;
  float8 unit = 1.0f / sqrt(u * u + (v - 0.62f) * (v - 0.62f) + (1.6f + 0.4f * v) * (1.6f + 0.4f * v));
  Points ray = {u * unit, (v - 0.62f) * unit, (1.6f + 0.4f * v) * unit};
  Points eye = {(float8)(0.0f), (float8)(2.4f), (float8)(-4.2f)};

  float8 t = 2.5f, away = 1.0f;
  for (int i = 0; i < 64 && any(away > 0.001f * t); i++) t += away = scene(along(eye, ray, t), turn, melt);
  Points p = along(eye, ray, t);

  // The distance grows fastest along the normal.
  away = scene(p, turn, melt);
  Points normal = {(scene((Points){p.x + 0.002f, p.y, p.z}, turn, melt) - away) * 500.0f,
                   (scene((Points){p.x, p.y + 0.002f, p.z}, turn, melt) - away) * 500.0f,
                   (scene((Points){p.x, p.y, p.z + 0.002f}, turn, melt) - away) * 500.0f};

  // A march towards the sun that passes close to something is
  // partly in its shadow.
  Points sun = {(float8)(-0.48f), (float8)(0.8f), (float8)(-0.36f)};
  float8 lit = 1.0f;
  for (float reach = 0.1f; reach < 2.4f; reach *= 1.25f) {
    lit = min(lit, scene(along(p, sun, reach), turn, melt) * (4.0f / reach));
  }
  float8 facing = normal.x * sun.x + normal.y * sun.y + normal.z * sun.z;
  float8 direct = max(facing, 0.0f) * smoothstep(-0.6f, 1.0f, lit);
  float8 sky = (0.7f + 0.3f * normal.y) * (0.4f + 1.5f * max(scene(along(p, normal, 0.4f), turn, melt), 0.0f));
  float8 glance = normal.x * ray.x + normal.y * ray.y + normal.z * ray.z;
  float8 glint = direct * smoothstep(0.93f, 1.02f, ray.x * sun.x + ray.y * sun.y + ray.z * sun.z - 2 * glance * facing);
  float8 shine = glint + 0.4f * sky * (1.0f + glance) * (1.0f + glance) * (1.0f + glance);

  float depth[8], level[8], suns[8], skies[8], shines[8];
  vstore8(t, 0, depth), vstore8(p.y, 0, level), vstore8(direct, 0, suns), vstore8(sky, 0, skies);
  vstore8(shine, 0, shines);
  for (int i = 0; i < min(8, width - x); i++) {
    float3 light = suns[i] * (float3)(0.85f, 0.72f, 0.55f) + skies[i] * (float3)(0.15f, 0.22f, 0.34f);
    float3 color = level[i] < 0.05f ? light * (float3)(0.1f, 0.36f, 0.42f) : light * paint * paint + shines[i];
    color = mix(color, (float3)(0.004f, 0.025f, 0.05f), smoothstep(3.0f, 11.0f, depth[i]));
    out[y * width + x + i] = (float4)(sqrt(fmax(color, 0.0f)), 1.0f);
  }
}
