// Comparison samplers, gathers, queries and multisampled loads through a struct, with a discard in a loop's step.
Texture2D<float> depths;
TextureCubeArray probes;
Texture2DMS<float4> scene;
SamplerComparisonState compare;
SamplerState s;
struct Shadow { Texture2D<float> map; SamplerComparisonState test; };
float lit(Shadow shadow, float3 p) { return shadow.map.SampleCmpLevelZero(shadow.test, p.xy, p.z); }
float2 sizeOf(TextureCubeArray map) { float w, h, n; map.GetDimensions(w, h, n); return float2(w, h); }
float4 resolve(Texture2DMS<float4> image, int2 at) { return image.Load(at, 0) + image.Load(at, 1); }
int advance(Shadow shadow, float3 p, int i) { if (lit(shadow, p) < 0.1) discard; return i + 1; }
float4 main(float4 at : SV_Position, float3 p : TEXCOORD0) : SV_Target {
  Shadow shadow = { depths, compare };
  float4 sum = resolve(scene, int2(at.xy)) * sizeOf(probes).x;
  for (int i = 0; i < int(p.z); i = advance(shadow, p, i)) sum += probes.SampleLevel(s, float4(p, i), 0);
  return sum * lit(shadow, p);
}
