// An atomic needs the pointer to its image, not the image, and here that is a parameter or a member.
struct Histogram { RWTexture2D<uint> bins; uint row; };

RWTexture2D<uint> counts, totals;

void bump(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], 1u); }

void record(Histogram histogram, uint bin) { InterlockedMax(histogram.bins[uint2(bin, histogram.row)], bin); }

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  for (uint i = 0; i < id.x; i++) bump(counts, uint2(i, 0));
  Histogram histogram;
  histogram.bins = totals;
  histogram.row = id.y;
  record(histogram, id.x);
}
