// Byte-address buffers, texel buffers and shared memory as parameters, with atomics on each.
ByteAddressBuffer source;
RWByteAddressBuffer target;
RWBuffer<uint> bins;
RWTexture2D<uint> heat[2];
groupshared uint totals[8];
uint4 read(ByteAddressBuffer from, uint at) { uint size; from.GetDimensions(size); return at < size ? from.Load4(at) : 0; }
void write(RWByteAddressBuffer to, uint at, uint4 v) { uint old; to.InterlockedMax(at, v.x, old); to.Store3(at + 4, v.yzw + old); }
void bump(RWBuffer<uint> counts, uint i) { InterlockedAdd(counts[i], 1); }
void warm(RWTexture2D<uint> image, uint2 at) { InterlockedOr(image[at], 2); }
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint4 v = read(source, 16 * id.x);
  totals[id.x & 7] = v.x;
  GroupMemoryBarrierWithGroupSync();
  write(target, 16 * id.x, v + totals[0]);
  bump(bins, v.y & 7);
  [unroll] for (int i = 0; i < 2; i++) warm(heat[i], id.xy);
}
