// A resource is returned from inside an unrolled loop.
Texture2D a, b, c;
SamplerState s;
Texture2D find(int key) {
  Texture2D maps[3];
  maps[0] = a; maps[1] = b; maps[2] = c;
  [unroll] for (int i = 0; i < 3; i++) if (i * 2 == key) return maps[i];
  return a;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D found = find(4);
  return found.Sample(s, uv);
}
