#version 460
#extension GL_NV_shader_texture_footprint : require
#extension GL_AMD_shader_fragment_mask : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_EXT_shader_quad_control : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform usampler2DMSArray samples;
layout(binding = 2, input_attachment_index = 0) uniform subpassInputMS attachment;
layout(location = 0) __explicitInterpAMD in vec2 corner;
layout(location = 0) out vec4 color;

void main() {
  vec2 uv = interpolateAtVertexAMD(corner, 1) + gl_BaryCoordSmoothAMD + gl_BaryCoordNoPerspCentroidAMD;
  gl_TextureFootprint2DNV footprint;
  bool single = textureFootprintLodNV(plain, uv, 1.0, 3, true, footprint);
  single = textureFootprintNV(plain, uv, int(uv.x), single, footprint);
  color = vec4(fragmentFetchAMD(samples, ivec3(uv, 1), fragmentMaskFetchAMD(samples, ivec3(uv, 1))));
  color += fragmentFetchAMD(attachment, fragmentMaskFetchAMD(attachment));
  color.xy += readFirstInvocationARB(uv) + readInvocationARB(uv, 1) + cubeFaceCoordAMD(gl_BaryCoordPullModelAMD);
  color.xy += addInvocationsNonUniformAMD(uv) + swizzleInvocationsAMD(uv, uvec4(1, 0, 3, 2)) + mid3(uv, uv, uv);
  color.z += mbcntAMD(ballotARB(allInvocationsEqualARB(anyInvocationARB(single))));
  color.w += subgroupPartitionedAddNV(uv.x, subgroupPartitionNV(uv)) + float(subgroupQuadAll(single));
  debugPrintfEXT("%f", color.x);
}
