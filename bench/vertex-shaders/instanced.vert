// A model matrix for each instance, as an attribute.
#version 450
layout(binding = 0) uniform Camera { mat4 view; mat4 projection; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in mat4 model;
layout(location = 0) out vec3 worldNormal;

void main() {
  worldNormal = mat3(model) * normal;
  gl_Position = projection * view * model * vec4(position, 1.0);
}
