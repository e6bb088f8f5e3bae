// An array of resources in a struct, indexed at run time.
Texture2D maps[4];
SamplerState s;
struct Set { Texture2D maps[4]; SamplerState filter; };
float4 read(Set set, int i, float2 uv) { Texture2D map = set.maps[i]; return map.Sample(set.filter, uv); }
float4 main(float2 uv : TEXCOORD0, nointerpolation int n : COUNT) : SV_Target {
  Set set;
  set.maps = maps;
  set.filter = s;
  return read(set, n & 3, uv);
}
