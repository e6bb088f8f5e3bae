// Statics hold resources, and are set by initializers and by functions.
Texture2D day, night;
SamplerState linearSampler;
struct Sky { Texture2D map; SamplerState filter; };
static Sky sky;
static Texture2D current = day;
static const bool IS_NIGHT = true;

void choose() {
  if (IS_NIGHT) sky.map = night; else sky.map = day;
  sky.filter = linearSampler;
}
float4 look(float2 uv) { return sky.map.Sample(sky.filter, uv) + current.Sample(sky.filter, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  choose();
  float4 sum = look(uv);
  current = night;
  for (int i = 0; i < int(uv.x); i++) sum += look(uv * i);
  return sum;
}
