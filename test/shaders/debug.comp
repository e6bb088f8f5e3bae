#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint d[]; };
struct Pair { uint low; uint high; };
uint total;

uint twice(uint v) {
  uint doubled = v + v;
  return doubled;
}
uint pick(uint v) {
  if (v > 9u) return twice(v);
  return v;
}
void main() {
  Pair pair;
  pair.low = pick(d[0]);
  pair.high = d[1];
  total = 0u;
  for (uint i = 0u; i < (pair.high & 3u); i++) total += pair.low;
  d[16] = total;
}
