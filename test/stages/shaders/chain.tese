#version 450
layout(triangles) in;
layout(location = 0) in vec4 kept_in[];
layout(location = 1) in vec3 passed_on_in[];
layout(location = 2) in float one_in[];
layout(location = 4) patch in vec2 centre;
layout(location = 0) out vec4 kept;
layout(location = 1) out vec3 passed_on;
layout(location = 2) out float one;

void main() {
  vec3 t = gl_TessCoord;
  gl_Position = t.x * gl_in[0].gl_Position + t.y * gl_in[1].gl_Position + t.z * gl_in[2].gl_Position;
  kept = t.x * kept_in[0] + t.y * kept_in[1] + t.z * kept_in[2] + centre.y;
  passed_on = passed_on_in[0];
  one = one_in[1];
}
