// An element that is chosen at run time passes through a struct, a branch and a loop.
Texture2D maps[8];
SamplerState s;
struct Pick { Texture2D map; float gain; };
Pick pick(uint i) { Pick p; p.map = maps[i]; p.gain = i; return p; }
float4 main(float2 uv : TEXCOORD0, nointerpolation uint n : COUNT) : SV_Target {
  Pick p = pick(n & 7);
  float4 sum = 0;
  if (uv.x > 0) p.gain *= 2;
  for (uint i = 0; i < n; i++) { sum += p.map.SampleLevel(s, uv, i) * p.gain; p.gain += 1; }
  return sum;
}
