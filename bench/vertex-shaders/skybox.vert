// A view without its translation, at the far plane.
#version 450
layout(binding = 0) uniform Camera { mat4 view; mat4 projection; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 direction;

void main() {
  direction = position;
  gl_Position = (projection * mat4(mat3(view)) * vec4(position, 1.0)).xyww;
}
