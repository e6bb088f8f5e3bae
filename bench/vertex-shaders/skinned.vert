// Four blended joints, for the position and the normal.
#version 450
layout(binding = 0) uniform Camera { mat4 view; mat4 projection; };
layout(binding = 1) readonly buffer Skeleton { mat4 joints[]; };
layout(push_constant) uniform Object { mat4 model; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joint;
layout(location = 3) in vec4 weight;
layout(location = 0) out vec3 worldNormal;

void main() {
  mat4 skin = weight.x * joints[joint.x] + weight.y * joints[joint.y] + weight.z * joints[joint.z] + weight.w * joints[joint.w];
  worldNormal = normalize(mat3(model * skin) * normal);
  gl_Position = projection * view * model * skin * vec4(position, 1.0);
}
