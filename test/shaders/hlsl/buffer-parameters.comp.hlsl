// Buffers and storage images as parameters and struct members.
struct Particle { float3 position; float age; };
struct Target { RWTexture2D<float4> image; };

StructuredBuffer<Particle> particles;
RWByteAddressBuffer counts;
RWTexture2D<float4> heat;

Particle fetch(StructuredBuffer<Particle> from, uint index) { return from[index]; }

void count(RWByteAddressBuffer into, uint slot) { into.InterlockedAdd(4 * slot, 1u); }

void plot(Target target, Particle particle) {
  if (particle.age < 0) return;
  target.image[uint2(particle.position.xy)] = particle.age;
}

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Target target;
  target.image = heat;
  plot(target, fetch(particles, id.x));
  count(counts, id.x);
}
