#version 450
layout(location = 0) in vec4 a;
layout(location = 0) sample out vec2 constant;
layout(location = 1) out vec4 moved;
layout(location = 2) out float sometimes;
layout(location = 3) out float infinite;
layout(location = 4, xfb_buffer = 0, xfb_offset = 0) out vec4 captured;
layout(location = 5, xfb_buffer = 0, xfb_offset = 16) out vec2 captured_and_read;
layout(location = 6) out float earlier;
layout(location = 7) out float later;

void main() {
  gl_Position = a;
  constant = vec2(1);
  moved = a * a;
  if (a.x > 0.5) sometimes = 2.0;
  infinite = 1.0 / 0.0;
  captured = a + 1.0;
  captured_and_read = a.xy + 2.0;
  earlier = later = a.z;
  if (a.y > 0.5) later = a.w;
}
