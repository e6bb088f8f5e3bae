#version 450
layout(constant_id = 0) const int COUNT = 2;
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 corner;
layout(location = 1) flat out int pick;
layout(location = 2) out vec2 never_written;
layout(location = 3) out vec4 table[2];
layout(location = 8) out float sized[COUNT];

void main() {
  gl_Position = a;
  corner = a * a;
  pick = 1;
  table = vec4[](a + 1.0, a + 2.0);
  sized[0] = 1.0;
}
