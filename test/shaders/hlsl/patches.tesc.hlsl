// A hull shader whose patch function takes the patch and a resource.
struct Point { float3 position : POSITION; float2 uv : TEXCOORD0; };
struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Map { Texture2D<float> image; SamplerState filter; };
Texture2D<float> density;
SamplerState s;
float levelAt(Map map, float2 uv) { return map.image.SampleLevel(map.filter, uv, 0); }
Levels levels(InputPatch<Point, 3> patch) {
  Map map = { density, s };
  Levels result;
  [unroll] for (int i = 0; i < 3; i++) result.edges[i] = levelAt(map, patch[i].uv);
  result.inside = result.edges[0];
  return result;
}
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("levels")]
Point main(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
