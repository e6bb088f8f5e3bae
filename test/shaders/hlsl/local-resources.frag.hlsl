// Resources in locals and statics, chosen by constants, and used inside control flow.
Texture2D day, night;
SamplerState filter;
static Texture2D current;

void choose(bool isDay, out Texture2D chosen) {
  if (isDay) chosen = day;
  else chosen = night;
}

float4 blur(float2 uv, int taps) {
  float4 sum = 0;
  for (int i = 0; i < taps; i++) {
    if (sum.a > 4) discard;
    sum += current.SampleLevel(filter, uv + i, 0);
  }
  return sum;
}

float4 main(float2 uv : TEXCOORD0, nointerpolation int taps : TAPS) : SV_Target {
  Texture2D local;
  choose(false, local);
  current = local;
  return blur(uv, taps);
}
