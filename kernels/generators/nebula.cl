// A star, and the gas that it has thrown off. The range has
// three dimensions, with a work-item for each small cube of
// space, which holds a colour and a density. Kiln shows them as
// glowing fog. Drag to look around it.

// Much like a sine with a period of 1, and far cheaper.
float3 wave(float3 phase) {
  float3 t = fabs(2.0f * (phase - floor(phase)) - 1.0f);
  return 2.0f * t * t * (3.0f - 2.0f * t) - 1.0f;
}

float bell(float away, float reach) { return exp(-away * away / (reach * reach)); }

kernel void nebula(global float4* fog, float time,
                   float swirl,    //@ value=1 min=0 max=2
                   float density,  //@ value=1 min=0.2 max=3
                   float speed,    //@ value=1 min=0 max=5
                   float3 inner,   //@ value=0.05,0.7,1 control=color
                   float3 outer)   //@ value=1,0.16,0.35 control=color
{
  int3 cell = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
  int3 size = (int3)(get_global_size(0), get_global_size(1), get_global_size(2));
  float3 place = 2.0f * (convert_float3(cell) + 0.5f) / convert_float3(size) - 1.0f;
  float t = 0.02f * speed * time;

  // Bend space with ever finer waves, which tear plain shapes
  // into wisps. Turning between the waves hides their axes.
  float3 bent = place, phase = place;
  float frequency = 0.7f, clumps = 0.0f;
  for (int i = 0; i < 5; i++) {
    phase = (2.0f * (phase.x + phase.y + phase.z) - 3.0f * phase.yzx) / 3.0f;
    phase = (float3)(0.8f * phase.x - 0.6f * phase.y, 0.6f * phase.x + 0.8f * phase.y, phase.z);
    float3 push = wave(frequency * phase + 0.37f * i + t);
    phase += swirl * 0.1f / frequency * push.yzx;
    bent += swirl * 0.04f / sqrt(frequency) * push.zxy;
    clumps += dot(push, wave(frequency * phase.zxy - t)) / (2.0f + i);
    frequency *= 1.55f;
  }

  // A ring of hot gas, a cooler shell in threads, and a haze.
  float radius = length(place), out = length(bent);
  float tilted = dot(bent, (float3)(0.42f, -0.62f, -0.66f));
  float threads = bell(clumps, 0.2f);
  float ring = 0.62f * bell(out - 0.58f, 0.13f) * bell(tilted, 0.26f) * (0.45f + threads);
  float shell = 0.45f * bell(out - 0.86f, 0.17f) * bell(tilted, 0.5f) * (0.25f + threads);
  float haze = 0.34f * bell(out - 0.24f, 0.26f) * (0.6f + 0.7f * threads);
  float star = 3.0f * bell(radius, 0.05f) + 0.35f * bell(radius, 0.16f);

  float gas = ring + shell + haze + star;
  float3 light = ring * (float3)(1.0f, 0.66f, 0.22f) + shell * outer + haze * inner + star;
  // The gas thins out before it meets the walls of its box.
  float wall = length(place * place);
  float thickness = density * gas * (1.0f - smoothstep(0.75f, 0.93f, wall));
  fog[(cell.z * size.y + cell.y) * size.x + cell.x] =
      (float4)(light / (gas + 1e-6f), fmin(thickness, 1.0f));
}
