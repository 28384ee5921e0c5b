// A bitonic sort compares the same pairs whatever the keys are,
// so all the pairs of a step can be compared at once. It sorts
// neighbouring blocks in opposite directions, and then merges
// them into blocks of twice the length. Row 0 of `lists` holds
// the shuffled keys, and each step writes the next row.

// Both work-items of a pair look at the same two keys. One
// takes the lesser, and the other the greater.
kernel void order(global int* lists, int lists_width, int row, int block, int gap) {
  int i = get_global_id(0);
  int mine = lists[row * lists_width + i], other = lists[row * lists_width + (i ^ gap)];
  bool rising = (i & block) == 0, first = (i & gap) == 0;
  lists[(row + 1) * lists_width + i] = rising == first ? min(mine, other) : max(mine, other);
}

// From blue at 0, through violet and pink, to gold at 1.
float3 dye(float t) {
  float3 color = mix((float3)(0.15f, 0.6f, 1.0f), (float3)(0.42f, 0.22f, 0.95f), clamp(4.0f * t, 0.0f, 1.0f));
  color = mix(color, (float3)(0.98f, 0.2f, 0.5f), clamp(4.0f * t - 1.0f, 0.0f, 1.0f));
  color = mix(color, (float3)(1.0f, 0.58f, 0.15f), clamp(4.0f * t - 2.0f, 0.0f, 1.0f));
  return mix(color, (float3)(1.0f, 0.96f, 0.65f), clamp(4.0f * t - 3.0f, 0.0f, 1.0f));
}

// Steps run from left to right, and each key is a thread. Past
// the `shown` steps it ends in a bar, as long as the key is
// large.
kernel void weave(global const int* lists, int lists_width, global const int* gaps, global float4* out, int width,
                  int height, int count, int steps, float shown) {
  int x = get_global_id(0), y = get_global_id(1);
  float lane_height = 0.94f * height / count, step_width = 0.86f * width / steps;
  float lane = (y + 0.5f - 0.03f * height) / lane_height - 0.5f;
  float when = min(x / step_width, shown), beyond = x - when * step_width;
  int row = clamp((int)ceil(when) - 1, 0, steps - 1), gap = gaps[row];
  global const int *before = lists + row * lists_width, *after = before + lists_width;

  // A thread eases from its old lane into its new one.
  float t = when - row, eased = t * t * (3.0f - 2.0f * t);
  float steepness = x < shown * step_width ? 6.0f * t * (1.0f - t) * lane_height / step_width : 0.0f;

  // Three threads may pass here: one that stays in its lane,
  // one that falls and one that climbs.
  float3 color = (float3)(0.03f, 0.03f, 0.08f);
  for (int way = 0; way < 3; way++) {
    int move = way == 0 ? 0 : way == 1 ? gap : -gap;
    int from = (int)floor(lane - move * eased + 0.5f), to = from + move;
    if (min(from, to) < 0 || max(from, to) >= count || before[from] != after[to]) continue;

    float key = before[from] / (count - 1.0f), slope = move * steepness;
    float across = (lane - from - move * eased) * lane_height * rsqrt(1.0f + slope * slope);
    float past = fmax(beyond - (0.01f + 0.11f * key) * width, 0.0f);
    float radius = 0.36f * lane_height * rsqrt(1.0f + 0.5f * slope * slope);
    float away = sqrt(across * across + past * past);
    float light = 0.9f - 0.2f * across / radius;
    color = mix(color, light * dye(key), clamp(radius - away + 0.5f, 0.0f, 1.0f));
  }
  out[y * width + x] = (float4)(color, 1.0f);
}
