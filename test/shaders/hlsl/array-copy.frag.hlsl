// A whole array of resources is copied to a parameter and a local, and indexed at run time.
Texture2D maps[4];
SamplerState s;
float4 blend(Texture2D from[4], int count, float2 uv) {
  float4 sum = 0;
  for (int i = 0; i < count; i++) sum += from[i].SampleLevel(s, uv, 0);
  return sum;
}
float4 main(float2 uv : TEXCOORD0, nointerpolation int n : COUNT) : SV_Target {
  Texture2D local[4] = maps;
  return blend(local, n & 3, uv) + local[n & 1].Sample(s, uv);
}
