// Constant and structured buffers with matrices are copied to locals, which have no layout.
struct Bone { row_major float4x4 pose; column_major float3x4 rest; float weights[2]; };
struct Rig { Bone bones[4]; bool isPosed; };
cbuffer Scene { Rig rig; float4x4 views[2]; };
StructuredBuffer<Rig> rigs;
Texture2D<float> heights;
float4 apply(Bone bone, float4 p) { return mul(bone.pose, p) * bone.weights[1] + float4(mul(bone.rest, p), 0); }
float height(Texture2D<float> map, int2 at) { return map.Load(int3(at, 0)); }
float4 main(float4 p : POSITION, uint index : BLENDINDICES) : SV_Position {
  Rig local = rig;
  if (!local.isPosed) local = rigs[index];
  float4x4 cameras[2] = views;
  Bone top = rig.bones[0];
  p.y += height(heights, int2(p.xz));
  return mul(cameras[index & 1], apply(local.bones[index & 3], apply(top, p)));
}
