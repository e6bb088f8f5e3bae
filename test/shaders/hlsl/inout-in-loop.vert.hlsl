// A struct with a resource is copied in and out of a call on every iteration.
struct Walker { Texture2D heights; SamplerState filter; float2 at; };

Texture2D terrain;
SamplerState filter;

bool advance(inout Walker walker) {
  float4 texel = walker.heights.SampleLevel(walker.filter, walker.at, 0);
  if (texel.w == 0) return false;
  walker.at += texel.xy;
  return true;
}

float4 main(float2 start : POSITION) : SV_Position {
  Walker walker;
  walker.heights = terrain;
  walker.filter = filter;
  walker.at = start;
  while (advance(walker)) {}
  return float4(walker.at, 0, 1);
}
