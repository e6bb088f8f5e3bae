#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; uint visits; layout(row_major) mat2x3 turn; vec4 values[]; };
layout(push_constant) uniform Roots { Node head; uint steps; };

void main() {
  Node node = head;
  for (uint i = 0u; i < steps; i++) node = node.next;
  vec4 value = subgroupInclusiveAdd(node.values[gl_SubgroupInvocationID]);
  value.xyz += subgroupShuffleXor(node.turn * value.xy, 1u);
  uint count = subgroupBallotBitCount(subgroupBallot(value.x > 0.0) & gl_SubgroupLtMask);
  if (subgroupElect() || subgroupAll(count > 1u)) atomicCompSwap(node.visits, 0u, subgroupClusteredMax(count, 4u));
  subgroupMemoryBarrierBuffer();
  node.values[gl_SubgroupID] = subgroupBroadcastFirst(value);
}
