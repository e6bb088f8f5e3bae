// This frame's position and the last one's, with row vectors as in HLSL.
#version 450
layout(binding = 0, row_major) uniform Scene { mat4 world; mat4 viewProjection; mat4 lastWorld; mat4 lastViewProjection; vec2 jitter; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 now;
layout(location = 1) out vec4 before;

void main() {
  vec4 clip = vec4(position, 1.0) * (world * viewProjection);
  now = clip;
  before = vec4(position, 1.0) * (lastWorld * lastViewProjection);
  gl_Position = vec4(clip.xy + jitter * clip.w, clip.zw);
}
