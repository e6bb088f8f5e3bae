#version 460
layout(vertices = 3) out;
layout(location = 0) in vec3 normalIn[];
layout(location = 0) out vec3 normalOut[];
layout(location = 1) patch out float bulge;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  normalOut[gl_InvocationID] = normalIn[gl_InvocationID];
  barrier();
  bulge = normalOut[0].z;
  gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = float(gl_PatchVerticesIn + gl_PrimitiveID);
}
