// Particles that face the camera, from a matrix that is combined already: little to gain.
#version 450
struct Particle { vec3 center; float size; vec4 color; };
layout(binding = 0) uniform Camera { mat4 viewProjection; vec3 right; vec3 up; float fade; };
layout(binding = 1) readonly buffer Particles { Particle particles[]; };
layout(location = 0) in vec2 corner;
layout(location = 0) out vec4 color;
layout(location = 1) out vec2 uv;

void main() {
  Particle particle = particles[gl_InstanceIndex];
  vec3 world = particle.center + right * corner.x * particle.size + up * corner.y * particle.size;
  gl_Position = viewProjection * vec4(world, 1.0);
  color = particle.color * fade;
  uv = corner * 0.5 + 0.5;
}
