// Lighting in view space: the model-view product has several users.
#version 450
layout(binding = 0) uniform Scene { mat4 view; mat4 projection; vec4 light; };
layout(push_constant) uniform Object { mat4 model; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 viewNormal;
layout(location = 1) out vec3 toEye;
layout(location = 2) out vec3 toLight;

void main() {
  mat4 modelView = view * model;
  vec4 viewPosition = modelView * vec4(position, 1.0);
  viewNormal = normalize(mat3(modelView) * normal);
  toEye = -viewPosition.xyz;
  toLight = (view * light).xyz - viewPosition.xyz;
  gl_Position = projection * viewPosition;
}
