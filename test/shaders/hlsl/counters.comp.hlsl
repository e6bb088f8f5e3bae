// Append, consume and counter buffers, beside an image that a function returns.
AppendStructuredBuffer<uint> kept;
ConsumeStructuredBuffer<uint> queue;
RWStructuredBuffer<uint> slots;
RWTexture1D<uint> tags;

uint claim(bool up) { return up ? slots.IncrementCounter() : slots.DecrementCounter(); }
RWTexture1D<uint> tagsOf() { return tags; }

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  RWTexture1D<uint> local = tagsOf();
  uint item = queue.Consume() + local[id.x];
  slots[claim(id.x > 1)] = item;
  kept.Append(item);
}
