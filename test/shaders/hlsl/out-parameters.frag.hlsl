// Resources come back through out and inout parameters, and are chosen by a switch on a constant argument.
Texture2D a, b, c;
SamplerState s;
void pick(int which, out Texture2D result) {
  switch (which) {
    case 0: result = a; break;
    case 1: result = b; return;
    default: result = c; break;
  }
}
void swap(inout Texture2D x, inout Texture2D y) { Texture2D t = x; x = y; y = t; }
Texture2D early(int n) { if (n > 2) return a; if (n > 1) return b; return c; }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D first, second;
  pick(1, first);
  pick(7, second);
  swap(first, second);
  float4 sum = first.Sample(s, uv) - second.Sample(s, uv);
  [unroll] for (int i = 0; i < 4; i++) { Texture2D t = early(i); sum += t.Sample(s, uv + i); }
  return sum;
}
