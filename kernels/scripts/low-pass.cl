// Any picture is a sum of waves, and the fast Fourier transform
// finds them. On the right is their spectrum, with the longest
// waves in the middle. On the left is the sum of those inside
// the ring. With no `softness`, every edge gets echoes.
//
// A float8 holds a complex number for each colour: the real
// parts in .lo, and the imaginary parts in .hi.

constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// The transform takes the picture to repeat like a tile. Fading
// it to black keeps the seams out of the spectrum.
kernel void crop(read_only image2d_t photo, global float8* square, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 whole = convert_float2(get_image_dim(photo)), place = ((float2)(x, y) + 0.5f) / width - 0.5f;
  float4 color = read_imagef(photo, smooth, 0.5f * whole + place * fmin(whole.x, whole.y));
  square[y * width + x] = (float8)(color * (1.0f - smoothstep(0.44f, 0.5f, length(place))), (float4)(0.0f));
}

// One round of Stockham's FFT, which joins pairs of transforms
// of length `done` into ones of twice that. `strides` are the
// steps along a line and from line to line, so that a line may
// be a row or a column.
kernel void butterfly(global const float8* src, global float8* dst, int width, int2 strides, int done, float turn) {
  int i = get_global_id(0), line = get_global_id(1) * strides.y, k = i % done;
  float8 even = src[line + i * strides.x], odd = src[line + (i + width / 2) * strides.x];
  float angle = turn * M_PI_F * k / done;
  odd = cos(angle) * odd + sin(angle) * (float8)(-odd.hi, odd.lo);
  dst[line + (2 * i - k) * strides.x] = even + odd;
  dst[line + (2 * i - k + done) * strides.x] = even - odd;
}

// The upper half of each axis holds the negative frequencies.
// There and back multiplies by the number of cells, so this
// also divides by it.
kernel void cut(global const float8* spectrum, global float8* dst, int width, float cutoff,
                float softness)  //@ value=0.15 min=0 max=1
{
  int x = get_global_id(0), y = get_global_id(1);
  float frequency = length((float2)(min(x, width - x), min(y, width - y)));
  float kept = clamp(0.5f + (cutoff - frequency) / (2.0f * softness * cutoff + 0.001f), 0.0f, 1.0f);
  dst[y * width + x] = spectrum[y * width + x] * kept / (width * width);
}

// The cell at any place of a square that repeats.
float8 cell(global const float8* square, int side, int2 at) {
  return square[(at.y & (side - 1)) * side + (at.x & (side - 1))];
}

kernel void paint(global const float8* waves, global const float8* spectrum, int waves_width, global float4* out,
                  int width, int height, float cutoff) {
  int x = get_global_id(0), y = get_global_id(1), side = waves_width;
  bool left = 2 * x < width;
  // Each half shows a disc. `p` is in cells from its middle.
  float zoom = fmin(0.47f * width, 0.94f * height) / side;
  float2 p = ((float2)(x, y) + 0.5f - (float2)((left ? 0.255f : 0.745f) * width, 0.5f * height)) / zoom;
  float away = sqrt(p.x * p.x + p.y * p.y);
  float3 color = (float3)(0.03f, 0.03f, 0.08f);

  if (away < 0.5f * side && left) {
    float2 corner = floor(p - 0.5f), t = p - 0.5f - corner;
    int2 at = convert_int2(corner) + side / 2;
    float8 above = mix(cell(waves, side, at), cell(waves, side, at + (int2)(1, 0)), t.x);
    float8 below = mix(cell(waves, side, at + (int2)(0, 1)), cell(waves, side, at + 1), t.x);
    color += mix(above, below, t.y).s012 * (1.0f - color);
  } else if (away < 0.5f * side) {
    float8 wave = cell(spectrum, side, convert_int2(floor(p + 0.5f)));
    float power = dot(wave.s012, wave.s012) + dot(wave.s456, wave.s456);
    float level = fmax(0.055f * log2(power / (side * side) + 1e-9f) + 1.05f, 0.0f);
    float3 tint = away < cutoff ? (float3)(1.1f, 0.5f, 0.2f) : (float3)(0.2f, 0.55f, 1.3f);
    color += tint * level * level * (1.0f - smoothstep(0.44f, 0.5f, away / side));
    color = mix(color, (float3)(1.0f, 0.95f, 0.8f), clamp(1.3f - fabs(away - cutoff) * zoom, 0.0f, 1.0f));
  }
  out[y * width + x] = (float4)(color, 1.0f);
}
