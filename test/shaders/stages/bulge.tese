#version 460
layout(triangles, fractional_odd_spacing, ccw) in;
layout(location = 0) in vec3 normal[];
layout(location = 1) patch in float bulge;
layout(location = 0, component = 0) out vec2 uv;
layout(location = 0, component = 2) out float height;

void main() {
  gl_Position = gl_in[0].gl_Position * gl_TessCoord.x + vec4(normal[1] * bulge, 0);
  gl_ClipDistance[0] = height = gl_TessLevelOuter[0];
  uv = gl_TessCoord.yz;
}
