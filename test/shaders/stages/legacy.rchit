#version 460
#extension GL_NV_ray_tracing : require
layout(binding = 0) uniform accelerationStructureNV scene;
layout(location = 0) rayPayloadNV vec4 bounce;
layout(location = 1) rayPayloadInNV vec4 color;
layout(location = 2) callableDataNV float shade;

void main() {
  traceNV(scene, 0, 0xff, 0, 1, 0, gl_WorldRayOriginNV, 0.0, gl_WorldRayDirectionNV, gl_HitTNV, 0);
  executeCallableNV(1, 2);
  color = bounce * shade;
}
