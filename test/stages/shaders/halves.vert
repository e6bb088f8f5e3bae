#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in vec4 a;
layout(location = 0) out Data { f16vec4 read; f16vec2 unread; } data;

void main() {
  gl_Position = a;
  data.read = f16vec4(vec4(a.xy, 1, 1));
  data.unread = f16vec2(a.zw);
}
