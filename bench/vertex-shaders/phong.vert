// Lighting in world space, with the normal matrix computed in the shader.
#version 450
layout(binding = 0) uniform Transforms { mat4 model; mat4 view; mat4 projection; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;

void main() {
  worldPosition = vec3(model * vec4(position, 1.0));
  worldNormal = mat3(transpose(inverse(model))) * normal;
  gl_Position = projection * view * vec4(worldPosition, 1.0);
}
