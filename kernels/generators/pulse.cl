// A picture that listens. The rays are the spectrum, with bass
// at the bottom and treble at the top. The bright thread is the
// waveform, and the whole ring swells with the level.

// The ear hears ratios, of pitch and of loudness alike. So each
// band is wider than the last by the same factor, and its
// height is in decibels.
kernel void listen(global const float* spectrum,  //@ role=spectrum count=512
                   global float* bands,
                   float range,  //@ value=60 min=20 max=90
                   float fall)   //@ value=0.03 min=0.005 max=1 control=log
{
  int band = get_global_id(0);
  float low = 2.0f * pow(200.0f, (float)band / BANDS), high = low * pow(200.0f, 1.0f / BANDS);

  // A low band lies between two bins. A high one spans many.
  float peak = mix(spectrum[(int)low], spectrum[(int)low + 1], low - floor(low));
  for (int bin = (int)low + 1; bin <= (int)high; bin++) peak = fmax(peak, spectrum[bin]);

  // Music grows fainter towards the treble, so lift that end.
  float decibels = 20.0f * log10(peak * sqrt(low / 8.0f) + 1e-9f);
  // A ray leaps up at once, and sinks slowly.
  bands[band] = fmax(clamp(1.0f + (decibels + 6.0f) / range, 0.0f, 1.0f), bands[band] - fall);
}

float glow(float away, float reach) { return reach * reach / (reach * reach + away * away); }

kernel void shine(global const float* bands,
                  global const float* waveform,  //@ role=waveform count=512
                  global float4* out, int width, int height,
                  float level,    //@ role=level
                  float3 bass,    //@ value=1,0.3,0.06 control=color
                  float3 middle,  //@ value=0.9,0.1,0.6 control=color
                  float3 treble)  //@ value=0.08,0.55,1 control=color
{
  int x = get_global_id(0), y = get_global_id(1);
  float2 to = ((float2)(x, y) + 0.5f - 0.5f * (float2)(width, height)) / height;
  float radius = sqrt(dot(to, to)), loud = sqrt(fmin(level, 1.0f));
  float rim = 0.15f + 0.09f * loud, beyond = radius - rim;

  // From 0 at the bottom to 1 at the top, up either side.
  float around = atan2(fabs(to.x), to.y) / M_PI_F;
  float3 hue = mix(mix(bass, middle, smoothstep(0.1f, 0.5f, around)), treble,
                   smoothstep(0.45f, 0.85f, around));

  // Each ray is a line with round ends, brightest at its tip.
  int band = min((int)(around * BANDS), BANDS - 1);
  float reach = 0.27f * bands[band] * bands[band], along = beyond - 0.025f;
  float2 off = (float2)((around - (band + 0.5f) / BANDS) * M_PI_F * radius,
                        along - clamp(along, 0.0f, reach));
  float ray = clamp((0.018f * radius - sqrt(dot(off, off))) * height + 0.5f, 0.0f, 1.0f);
  float3 light = ray * (hue * (1.2f + 9.0f * fmax(along, 0.0f)) +
                        (hue + 0.4f) * 2.0f * glow(along - reach, 0.012f));

  // Light spills from the ring, farther outwards than inwards.
  light += (hue + 0.25f) * 2.5f * glow(beyond, 0.002f);
  float3 spill = mix(middle, hue, smoothstep(0.0f, rim, radius));
  light += spill * (0.08f + 0.55f * loud) * glow(beyond, beyond < 0.0f ? 0.035f : 0.13f);

  // The thread spans the picture, and is tied at both ends.
  // Soft music swings it almost as far as loud music does.
  float across = (float)x / width, sample = 511.0f * across;
  float swing = 0.52f * across * (1.0f - across) / (0.25f + 2.0f * level);
  float from = -swing * waveform[(int)sample], until = -swing * waveform[(int)sample + 1];
  // Allowing for its slope keeps it as thick where it is steep.
  float slope = (until - from) * 511.0f * height / width;
  float gap = (to.y - mix(from, until, sample - floor(sample))) / sqrt(1.0f + slope * slope);
  float overshoot = to.y - clamp(to.y, fmin(from, until), fmax(from, until));
  light += (treble + 0.35f) * 2.2f * glow(fmax(fabs(gap), fabs(overshoot)), 0.0018f);

  // Bright light rolls off towards 1, and does not clip.
  light += (float3)(0.012f, 0.012f, 0.045f);
  out[y * width + x] = (float4)(1.0f - 1.0f / (1.0f + light + 0.6f * light * light), 1.0f);
}
