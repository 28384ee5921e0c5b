// A kernel is a function that runs many times at once. Each run
// is a work-item, and here each paints one pixel. There is no
// loop over the picture: a work-item asks for its id, and does
// its own small part.

// The comment after an argument turns it into a control.
kernel void gradient(global float4* out, int width, int height,
                     float3 sky,      //@ value=0.09,0.08,0.32 control=color
                     float3 horizon,  //@ value=1,0.36,0.22 control=color
                     float2 sun,      //@ value=0.66,0.68 min=0 max=1 control=point
                     float glow)      //@ value=0.12 min=0 max=0.5
{
  int x = get_global_id(0), y = get_global_id(1);
  float across = (float)x / width, down = (float)y / height;
  float2 place = (float2)(across, down);

  float3 color = mix(sky, horizon, place.y * place.y);

  // Arithmetic on a vector works on all its parts: here x and
  // y, then red, green and blue.
  float away = length((place - sun) * (float2)((float)width / height, 1.0f));
  color += (float3)(1.0f, 0.6f, 0.25f) * glow / (away + 0.1f);
  color = mix(color, (float3)(1.0f, 0.97f, 0.85f), 1.0f - smoothstep(0.085f, 0.089f, away));

  out[y * width + x] = (float4)(color, 1.0f);
}
