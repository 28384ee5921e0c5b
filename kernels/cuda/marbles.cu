// A path tracer in C++, with a class for vectors and cuRAND
// for chance. Each frame adds one path to each pixel, so the
// noise melts away. Press Reset after changing the scene.
#include <curand_kernel.h>

using Random = curandStatePhilox4_32_10_t;

// A point, a direction or a colour.
struct Vec {
  float x, y, z;

  __device__ constexpr Vec(float all = 0) : x(all), y(all), z(all) {}
  __device__ constexpr Vec(float x, float y, float z) : x(x), y(y), z(z) {}

  __device__ Vec operator+(Vec b) const { return {x + b.x, y + b.y, z + b.z}; }
  __device__ Vec operator-(Vec b) const { return {x - b.x, y - b.y, z - b.z}; }
  __device__ Vec operator*(Vec b) const { return {x * b.x, y * b.y, z * b.z}; }
  __device__ float dot(Vec b) const { return x * b.x + y * b.y + z * b.z; }
  __device__ Vec unit() const { return *this * rsqrtf(dot(*this)); }
  __device__ Vec mirrored(Vec normal) const { return *this - normal * (2 * dot(normal)); }
};

enum class Finish { Matt, Metal, Glass };

struct Ball {
  Vec center;
  float radius;
  Vec color;
  Finish finish;

  // How far along a ray its surface lies; negative for a miss.
  __device__ float distance(Vec origin, Vec ray) const {
    Vec to = center - origin;
    float middle = to.dot(ray), squared = middle * middle - to.dot(to) + radius * radius;
    if (squared < 0) return -1;
    float reach = sqrtf(squared);
    return middle - reach > 1e-3f ? middle - reach : middle + reach;
  }
};

__constant__ Ball balls[] = {
    {{0.0f, 1.0f, 0.0f}, 1.0f, {0.93f, 0.98f, 1.0f}, Finish::Glass},
    {{-2.1f, 0.9f, 1.2f}, 0.9f, {1.0f, 0.72f, 0.3f}, Finish::Metal},
    {{2.1f, 0.8f, 0.9f}, 0.8f, {0.85f, 0.08f, 0.06f}, Finish::Matt},
    {{-1.3f, 0.35f, -1.2f}, 0.35f, {0.03f, 0.4f, 0.6f}, Finish::Matt},
    {{1.35f, 0.3f, -1.4f}, 0.3f, {0.9f, 0.9f, 0.9f}, Finish::Metal},
};

// The only light: blue overhead, with a wide, warm sun.
__device__ Vec sky(Vec ray) {
  float sun = fmaxf(ray.dot({-0.6f, 0.64f, -0.48f}) - 0.7f, 0);
  return Vec(0.8f, 0.72f, 0.66f) - Vec(0.76f, 0.56f, 0.2f) * sqrtf(sqrtf(fabsf(ray.y))) + Vec(11, 8.5f, 5) * sun;
}

// The normal plus a random point on a sphere scatters light as
// a matt surface does.
__device__ Vec scattered(Vec normal, Random& random) {
  float z = 2 * curand_uniform(&random) - 1, ring = sqrtf(1 - z * z);
  float angle = 6.2831853f * curand_uniform(&random);
  return (normal * 1.001f + Vec(ring * __cosf(angle), ring * __sinf(angle), z)).unit();
}

// Glass bends most rays, and mirrors more of those that graze.
__device__ Vec refracted(Vec ray, Vec normal, Random& random) {
  bool leaving = ray.dot(normal) > 0;
  if (leaving) normal = normal * -1;
  float ratio = leaving ? 1.5f : 1 / 1.5f, facing = -ray.dot(normal);
  float squared = 1 - ratio * ratio * (1 - facing * facing), graze = 1 - facing;
  float shine = 0.04f + 0.96f * graze * graze * graze * graze * graze;
  if (squared < 0 || curand_uniform(&random) < shine) return ray.mirrored(normal);
  return ray * ratio + normal * (ratio * facing - sqrtf(squared));
}

__device__ Vec follow(Vec origin, Vec ray, int bounces, Random& random) {
  Vec carried = 1;
  for (int bounce = 0; bounce <= bounces; bounce++) {
    // The floor is at y = 0.
    float nearest = ray.y < 0 ? -origin.y / ray.y : INFINITY;
    const Ball* hit = nullptr;
    for (const Ball& ball : balls) {
      float distance = ball.distance(origin, ray);
      if (distance > 1e-3f && distance < nearest) nearest = distance, hit = &ball;
    }
    if (nearest > 1e4f) return carried * sky(ray);

    origin = origin + ray * nearest;
    if (!hit) {
      bool dark = int(floorf(origin.x) + floorf(origin.z)) & 1;
      carried = carried * (dark ? 0.25f : 0.7f);
      ray = scattered({0, 1, 0}, random);
      continue;
    }
    Vec normal = (origin - hit->center).unit();
    carried = carried * hit->color;
    switch (hit->finish) {
      case Finish::Matt: ray = scattered(normal, random); break;
      case Finish::Metal: ray = ray.mirrored(normal); break;
      case Finish::Glass: ray = refracted(ray, normal, random); break;
    }
  }
  return 0;
}

// The fourth component of `sum` counts the paths.
__global__ void marbles(float4* sum, float4* out, int width, int height, int frame,
                        int bounces)  //@ value=6 min=0 max=12
{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * width + x;

  Random random;
  curand_init(frame, i, 0, &random);
  float u = (x + curand_uniform(&random) - 0.5f * width) / height;
  float v = (y + curand_uniform(&random)) / height;
  Vec light = follow({0, 1.7f, -7}, Vec(u, 0.25f - v, 1.9f).unit(), bounces, random);

  float4 old = sum[i];
  float4 total = sum[i] = make_float4(old.x + light.x, old.y + light.y, old.z + light.z, old.w + 1);
  auto shown = [&](float channel) { return sqrtf(channel / total.w); };
  out[i] = make_float4(shown(total.x), shown(total.y), shown(total.z), 1);
}
