#version 450
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
struct Light { vec3 direction; float power; };
layout(location = 0) out Data { vec3 unread; flat ivec2 pick; vec2 taps[3]; Light light; } data;
layout(location = 7) out mat3 frame;
layout(location = 10) out float first;
layout(location = 10, component = 1) out vec3 packed;
layout(location = 11) flat out dvec4 wide;
layout(location = 13) out vec2 looped[2];

void main() {
  gl_Position = a;
  data.unread = a.xyz;
  data.pick = ivec2(gl_VertexIndex % 3, gl_VertexIndex);
  data.taps = vec2[](a.xy, a.zw, b.xy);
  data.taps[gl_VertexIndex & 1].y = b.w;
  data.light = Light(b.xyz * 2.0, b.w);
  frame = outerProduct(a.xyz, b.xyz);
  first = a.w * 3.0;
  packed = a.xyz + b.xyz;
  wide = dvec4(a - b);
  for (int i = 0; i <= (gl_VertexIndex & 1); i++) looped[i] = a.xy * float(i);
}
