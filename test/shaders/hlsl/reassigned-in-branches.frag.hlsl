// One local holds different textures at different times, but never either of two.
Texture2D near, far;
Texture2D layers[4];
SamplerState filter;

float4 main(float2 uv : TEXCOORD0, nointerpolation int count : COUNT) : SV_Target {
  Texture2D current;
  float4 sum = 0;
  for (int i = 0; i < count; i++) {
    current = layers[i];
    if (uv.x > 0) sum += current.SampleLevel(filter, uv, 0);
    if (uv.y > 0) current = near;
    else current = near;
    sum += current.SampleLevel(filter, uv, 0);
  }
  if (count > 2) current = far;
  else return sum;
  return sum * current.SampleLevel(filter, uv, 0);
}
