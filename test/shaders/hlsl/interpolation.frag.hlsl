// The attribute functions take values in HLSL, and pointers to inputs in SPIR-V.
struct Varyings { float4 color : COLOR0; float2 uv : TEXCOORD0; };

float4 main(Varyings input) : SV_Target {
  float4 color = EvaluateAttributeAtSample(input.color, 1);
  color.xy += EvaluateAttributeAtCentroid(input.uv.yx);
  color.z += EvaluateAttributeAtCentroid(input.color.w);
  return color;
}
