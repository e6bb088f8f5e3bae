// Arrays of structs of arrays of resources, filled and read by nested unrolled loops.
Texture2D maps[6];
SamplerState filters[2];
struct Layer { Texture2D maps[3]; SamplerState filter; float2 scale; };
struct Terrain { Layer layers[2]; };

Terrain build() {
  Terrain terrain;
  [unroll] for (int i = 0; i < 2; i++) {
    [unroll] for (int j = 0; j < 3; j++) terrain.layers[i].maps[j] = maps[3 * i + j];
    terrain.layers[i].filter = filters[1 - i];
    terrain.layers[i].scale = i + 1;
  }
  return terrain;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Terrain terrain = build();
  float4 sum = 0;
  [unroll] for (int i = 0; i < 2; i++) {
    Layer layer = terrain.layers[i];
    [unroll] for (int j = i; j < 3; j++) {
      if (sum.a > 4) continue;
      Texture2D map = layer.maps[j];
      sum += map.SampleLevel(layer.filter, uv * layer.scale, 0);
    }
  }
  return sum;
}
