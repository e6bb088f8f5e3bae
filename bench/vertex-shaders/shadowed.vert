// A second chain, for the shadow map.
#version 450
layout(binding = 0) uniform Scene { mat4 model; mat4 view; mat4 projection; mat4 lightSpace; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 worldNormal;
layout(location = 1) out vec4 shadowCoordinate;

const mat4 TO_TEXTURE = mat4(0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1);

void main() {
  worldNormal = mat3(model) * normal;
  shadowCoordinate = TO_TEXTURE * lightSpace * model * vec4(position, 1.0);
  gl_Position = projection * view * model * vec4(position, 1.0);
}
