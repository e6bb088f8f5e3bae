// A domain shader whose resources are reached through a member function.
struct Point { float3 position : POSITION; float2 uv : TEXCOORD0; };
struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Map {
  Texture2D<float> image;
  SamplerState filter;
  float at(float2 uv) { return image.SampleLevel(filter, uv, 0); }
};
Texture2D<float> heights;
SamplerState s;
[domain("tri")]
float4 main(Levels levels, float3 w : SV_DomainLocation, const OutputPatch<Point, 3> patch) : SV_Position {
  Map map;
  map.image = heights;
  map.filter = s;
  float3 p = 0;
  for (int i = 0; i < 3; i++) p += w[i] * (patch[i].position + map.at(patch[i].uv));
  return float4(p, levels.inside);
}
