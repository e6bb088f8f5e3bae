// A local array of textures, whose indices are constant only after unrolling.
Texture2D first, second, third;
SamplerState filter;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D all[3];
  all[0] = first;
  all[1] = second;
  all[2] = third;
  float4 sum = 0;
  [unroll] for (int i = 0; i < 3; i++) sum += all[i].Sample(filter, uv);
  return sum;
}
