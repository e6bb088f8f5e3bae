#version 450
// Morph targets and four-bone skinning: a small shader of the commonest kind.

layout(constant_id = 0) const bool MORPHS = true;
layout(set = 0, binding = 0) uniform Camera { mat4 view; mat4 projection; } camera;
layout(set = 1, binding = 0) readonly buffer Skeleton { mat4 bones[]; };
layout(push_constant) uniform Instance { mat4 model; vec2 morphWeights; } instance;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec3 morphs[2];
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;

vec3 morphed(vec3 p) {
  if (!MORPHS) return p;
  for (int i = 0; i < 2; i++) p += instance.morphWeights[i] * morphs[i];
  return p;
}

mat4 skin() {
  mat4 sum = mat4(0.0);
  for (int i = 0; i < 4; i++) sum += weights[i] * bones[joints[i]];
  return sum;
}

void main() {
  mat4 toWorld = instance.model * skin();
  worldPosition = (toWorld * vec4(morphed(position), 1.0)).xyz;
  worldNormal = normalize(mat3(toWorld) * normal);
  gl_Position = camera.projection * camera.view * vec4(worldPosition, 1.0);
}
