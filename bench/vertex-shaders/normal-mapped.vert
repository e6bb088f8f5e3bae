// A tangent frame for normal mapping.
#version 450
layout(binding = 0) uniform Scene { mat4 model; mat4 view; mat4 projection; vec3 light; vec3 eye; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec2 outUv;
layout(location = 1) out vec3 toLight;
layout(location = 2) out vec3 toEye;

void main() {
  vec3 world = vec3(model * vec4(position, 1.0));
  mat3 normalMatrix = transpose(inverse(mat3(model)));
  vec3 n = normalize(normalMatrix * normal);
  vec3 t = normalize(normalMatrix * tangent);
  t = normalize(t - dot(t, n) * n);
  mat3 toTangentSpace = transpose(mat3(t, cross(n, t), n));
  toLight = toTangentSpace * (light - world);
  toEye = toTangentSpace * (eye - world);
  outUv = uv;
  gl_Position = projection * view * model * vec4(position, 1.0);
}
