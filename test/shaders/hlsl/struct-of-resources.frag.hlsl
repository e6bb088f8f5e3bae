// Resources travel through nested structs, parameters and return values.
struct Layer { Texture2D image; SamplerState filter; float weight; };
struct Material { Layer base; Layer detail; };

Texture2D albedo, grain;
SamplerState smooth, sharp;

Layer layerOf(Texture2D image, SamplerState filter, float weight) {
  Layer layer;
  layer.image = image;
  layer.filter = filter;
  layer.weight = weight;
  return layer;
}

float4 shade(Layer layer, float2 uv) {
  if (layer.weight == 0) return 0;
  return layer.image.Sample(layer.filter, uv) * layer.weight;
}

float4 main(float2 uv : TEXCOORD0, float weight : WEIGHT) : SV_Target {
  Material material;
  material.base = layerOf(albedo, smooth, 1);
  material.detail = layerOf(grain, sharp, weight);
  return shade(material.base, uv) + shade(material.detail, uv * 8);
}
