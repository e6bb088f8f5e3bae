#version 450
struct Light { vec3 direction; float power; };
layout(location = 0) in Data { vec3 unread; flat ivec2 pick; vec2 taps[3]; Light light; } given;
layout(location = 7) in mat3 frame;
layout(location = 10, component = 1) in vec3 packed;
layout(location = 11) flat in dvec4 wide;
layout(location = 0) out vec4 result;

void main() {
  mat3 copy = frame;
  result = vec4(given.taps[given.pick.x], given.light.power, packed.z) + vec4(copy[2], float(wide.w));
}
