// Instances that build their own rotations.
#version 450
layout(binding = 0) uniform Scene { mat4 view; mat4 projection; float time; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 placeAndSize;
layout(location = 3) in vec2 speed;
layout(location = 0) out vec3 viewNormal;

void main() {
  vec2 s = sin(speed * time), c = cos(speed * time);
  mat3 rotation = mat3(1, 0, 0, 0, c.x, s.x, 0, -s.x, c.x) * mat3(c.y, 0, -s.y, 0, 1, 0, s.y, 0, c.y);
  viewNormal = mat3(view) * rotation * normal;
  gl_Position = projection * view * vec4(rotation * position * placeAndSize.w + placeAndSize.xyz, 1.0);
}
