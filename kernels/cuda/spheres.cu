// A ray tracer with one light and hard shadows. The scene is a
// table of structs in constant memory.

struct Sphere {
  float4 ball;  // the centre, then the radius
  float4 color;
};

__constant__ Sphere scene[] = {
    {{0.0f, -100.0f, 5.0f, 99.0f}, {0.75f, 0.75f, 0.8f, 1}},
    {{0.0f, 0.0f, 5.0f, 1.0f}, {1.0f, 0.35f, 0.2f, 1}},
    {{-1.9f, -0.4f, 4.4f, 0.6f}, {0.2f, 0.6f, 1.0f, 1}},
    {{1.6f, -0.55f, 3.9f, 0.45f}, {1.0f, 0.85f, 0.3f, 1}},
};

__device__ float3 xyz(const float4& a) { return make_float3(a.x, a.y, a.z); }
__device__ float3 operator-(const float3& a, const float3& b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
__device__ float3 operator*(const float3& a, float s) { return make_float3(a.x * s, a.y * s, a.z * s); }
__device__ float dot(const float3& a, const float3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 normalize(const float3& a) { return a * rsqrtf(dot(a, a)); }

// The index of the nearest sphere along a ray, or -1.
__device__ int trace(const float3& origin, const float3& direction, float& distance) {
  int nearest = -1;
  distance = 1e9f;
  for (int i = 0; i < sizeof(scene) / sizeof(scene[0]); i++) {
    float3 toCenter = xyz(scene[i].ball) - origin;
    float along = dot(toCenter, direction);
    float squared = along * along - dot(toCenter, toCenter) + scene[i].ball.w * scene[i].ball.w;
    if (squared < 0) continue;
    float t = along - sqrtf(squared);
    if (t > 0.02f && t < distance) distance = t, nearest = i;
  }
  return nearest;
}

__global__ void spheres(float3* out, int width, int height, float time) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float3 ray = normalize(make_float3((x - 0.5f * width) / height, (0.45f * height - y) / height, 1.1f));
  float3 light = normalize(make_float3(cosf(time), 1.2f, -0.7f));
  float3 color = make_float3(0.1f, 0.15f, 0.3f) * (1.5f - 2 * ray.y);
  float distance;
  int hit = trace({0, 0, 0}, ray, distance);
  if (hit >= 0) {
    const Sphere* sphere = &scene[hit];
    float3 point = ray * distance;
    float lit = fmaxf(dot(normalize(point - xyz(sphere->ball)), light), 0);
    if (trace(point, light, distance) >= 0) lit = 0;
    color = xyz(sphere->color) * (0.2f + 0.8f * lit);
  }
  out[y * width + x] = color;
}
