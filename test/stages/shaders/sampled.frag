#version 450
layout(location = 0) sample in vec2 constant;
layout(location = 1) in vec4 moved;
layout(location = 2) in float sometimes;
layout(location = 3) in float infinite;
layout(location = 5) in vec2 captured_and_read;
layout(location = 6) in float earlier;
layout(location = 7) in float later;
layout(location = 0) out vec4 result;
layout(location = 1) out vec2 more;

void main() {
  result = vec4(interpolateAtOffset(moved, vec2(0.25)).x, sometimes, infinite, captured_and_read.y);
  more = vec2(earlier, later);
}
