// Skinning in a loop that skips unused joints.
#version 450
layout(binding = 0) uniform Scene { mat4 model; mat4 view; mat4 projection; mat4 joints[64]; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in ivec4 joint;
layout(location = 3) in vec4 weight;
layout(location = 0) out vec2 outUv;

void main() {
  vec4 skinned = vec4(0.0);
  for (int i = 0; i < 4; i++) {
    if (joint[i] >= 0) skinned += joints[joint[i]] * vec4(position, 1.0) * weight[i];
  }
  mat4 modelView = view * model;
  gl_Position = projection * modelView * skinned;
  outUv = uv;
}
