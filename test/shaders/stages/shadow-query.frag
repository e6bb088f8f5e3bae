#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) centroid in vec3 position;
layout(location = 1) flat in uint mask;
layout(location = 0) out vec4 colour;

void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, mask, position, 0.01, vec3(0, 1, 0), 10.0);
  while (rayQueryProceedEXT(query)) {
    if (rayQueryGetIntersectionCandidateAABBOpaqueEXT(query)) rayQueryGenerateIntersectionEXT(query, 1.0);
    else rayQueryConfirmIntersectionEXT(query);
  }
  colour.xy = rayQueryGetIntersectionBarycentricsEXT(query, true);
  colour.z = rayQueryGetIntersectionTEXT(query, true);
  colour.w = rayQueryGetIntersectionObjectToWorldEXT(query, true)[3].x;
  gl_FragDepth = gl_FragCoord.z;
}
