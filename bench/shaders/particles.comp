#version 450
// One step of a particle system, with workgroup memory, barriers and an atomic counter.

layout(local_size_x = 8) in;

struct Particle { vec3 position; float age; vec3 velocity; uint seed; };

layout(set = 0, binding = 0) buffer Particles { Particle particles[]; };
layout(set = 0, binding = 1) buffer Counters { uint respawned; };
layout(push_constant) uniform Step { vec4 planes[3]; float seconds; float lifetime; } frame;

shared vec3 neighbours[gl_WorkGroupSize.x];

float random(inout uint seed) {
  seed ^= seed << 13;
  seed ^= seed >> 17;
  seed ^= seed << 5;
  return float(seed >> 8) / 16777216.0;
}

Particle spawn(uint seed) {
  Particle fresh;
  fresh.position = vec3(0.0);
  fresh.age = 0.0;
  fresh.velocity = vec3(random(seed) - 0.5, 2.0 + random(seed), random(seed) - 0.5);
  fresh.seed = seed;
  return fresh;
}

vec3 repulsion(vec3 from, vec3 at) {
  vec3 offset = at - from;
  float squared = dot(offset, offset);
  if (squared > 4.0 || squared < 0.0001) return vec3(0.0);
  return offset * inversesqrt(squared) / (squared + 0.1);
}

bool bounce(inout Particle p) {
  for (int i = 0; i < 3; i++) {
    float height = dot(frame.planes[i], vec4(p.position, 1.0));
    if (height >= 0.0) continue;
    p.position -= height * frame.planes[i].xyz;
    p.velocity = 0.8 * reflect(p.velocity, frame.planes[i].xyz);
    return true;
  }
  return false;
}

void main() {
  Particle p = particles[gl_GlobalInvocationID.x];
  neighbours[gl_LocalInvocationIndex] = p.position;
  barrier();
  vec3 force = vec3(0.0, -9.8, 0.0);
  for (uint i = 0u; i < gl_WorkGroupSize.x; i++) force += repulsion(neighbours[i], p.position);
  p.velocity += frame.seconds * force;
  p.position += frame.seconds * p.velocity;
  p.age += bounce(p) ? 4.0 * frame.seconds : frame.seconds;
  if (p.age > frame.lifetime) {
    atomicAdd(respawned, 1u);
    p = spawn(p.seed | 1u);
  }
  particles[gl_GlobalInvocationID.x] = p;
}
