// Unrolled loops of every form choose among resources: counting down, by steps, with a test at the end, with a break.
Texture2D a, b, c, d;
SamplerState s;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D all[4];
  all[0] = a; all[1] = b; all[2] = c; all[3] = d;
  float4 sum = 0;
  [unroll] for (int i = 3; i >= 0; i -= 2) sum += all[i].Sample(s, uv);
  uint j = 0;
  [unroll] while (j < 2) sum *= all[j++].Sample(s, uv);
  [unroll] do sum -= all[j].Sample(s, uv); while (++j < 4);
  [unroll] for (int k = 0; k < 4; k++) {
    if (sum.x > 3) break;
    sum += all[k].SampleLevel(s, uv, 0);
  }
  Texture2D last = a;
  [unroll(2)] for (int m = 0; m < 2; m++) { sum += last.Sample(s, uv); last = all[m + 1]; }
  return sum;
}
