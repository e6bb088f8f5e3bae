#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_NV_ray_tracing_motion_blur : require
#extension GL_NV_shader_invocation_reorder : require
#extension GL_NV_linear_swept_spheres : require
#extension GL_NV_cluster_acceleration_structure : require
#extension GL_NV_displacement_micromap : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT vec3 bounce;
layout(location = 0) hitObjectAttributeNV vec2 attributes;

void main() {
  vec3 from = gl_HitIsSphereNV ? gl_HitSpherePositionNV : gl_HitLSSPositionsNV[1];
  from += gl_HitMicroTriangleVertexPositionsNV[gl_ClusterIDNV] + gl_HitMicroTriangleVertexBarycentricsNV[0].x;
  float radius = gl_HitIsLSSNV ? gl_HitLSSRadiiNV[0] : gl_HitSphereRadiusNV;
  traceRayMotionNV(scene, 0, 0xff, 0, 1, 0, from, radius, from, 9.0, gl_CurrentRayTimeNV, 0);
  hitObjectNV hit;
  hitObjectRecordMissMotionNV(hit, gl_HitKindFrontFacingMicroTriangleNV, from, 0.0, from, 9.0, 0.5);
  hitObjectRecordHitMotionNV(hit, scene, 1, 2, 3, 4, 5, 6, from, 0.0, from, 9.0, 0.5, 0);
  hitObjectRecordHitWithIndexMotionNV(hit, scene, 1, 2, 3, 4, 5, from, 0.0, from, 9.0, 0.5, 0);
}
