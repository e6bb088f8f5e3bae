#version 450
layout(vertices = 3) out;
layout(location = 0) in vec4 kept_in[];
layout(location = 1) in vec3 passed_on_in[];
layout(location = 2) in float one_in[];
layout(location = 0) out vec4 kept[];
layout(location = 1) out vec3 passed_on[];
layout(location = 2) out float one[];
layout(location = 3) out vec2 shared_only[];
layout(location = 4) patch out vec2 centre;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  kept[gl_InvocationID] = kept_in[gl_InvocationID];
  passed_on[gl_InvocationID] = passed_on_in[gl_InvocationID];
  one[gl_InvocationID] = one_in[gl_InvocationID];
  shared_only[gl_InvocationID] = kept_in[gl_InvocationID].zw + 1.0;
  barrier();
  if (gl_InvocationID == 0) {
    centre = vec2(kept_in[1].w, kept_in[0].x + kept_in[2].x);
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = shared_only[1].x;
  }
}
