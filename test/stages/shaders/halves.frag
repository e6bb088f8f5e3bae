#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in Data { f16vec4 read; f16vec2 unread; } data;
layout(location = 0) out vec2 result;

void main() { result = vec4(data.read).xz; }
